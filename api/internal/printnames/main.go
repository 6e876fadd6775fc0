// Printnames prints the dimensions and the error codes as TypeScript types, so that the dashboard does not compile
// until it has words for each. Its arguments are the folders whose Go source names the codes.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/hoptrail/hoptrail/internal/stats"
)

func main() {
	files, err := parseFolders(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("// Made from the Go source by `npm run generate`. Do not edit.")
	printUnion("Dimension", stats.Filterable())
	printUnion("ServerCode", codesIn(files))
}

func printUnion[T ~string](name string, values []T) {
	fmt.Printf("\nexport type %s =", name)
	for _, value := range values {
		fmt.Printf("\n  | %q", value)
	}
	fmt.Println(";")
}
