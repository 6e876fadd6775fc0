// Printspec prints the OpenAPI document, from which the dashboard's client is generated.
package main

import (
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/hoptrail/hoptrail/api"
)

func main() {
	reply := httptest.NewRecorder()
	api.New(api.Config{}).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/api/openapi.json", nil))
	if _, err := reply.Body.WriteTo(os.Stdout); err != nil || reply.Code != http.StatusOK {
		log.Fatalf("status %d, error %v", reply.Code, err)
	}
}
