package surface

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// exportedNames lists the names of the offered packages, with their types, fields and methods.
func exportedNames(t *testing.T, checkout string) (lines []string) {
	source := importer.ForCompiler(token.NewFileSet(), "source", nil).(types.ImporterFrom)
	for _, folder := range []string{"pkg/click", "pkg/shortcode"} {
		pkg, err := source.ImportFrom("./"+folder, checkout, 0)
		harness.Must(t, err)
		add := func(owner string, o types.Object, is string) {
			if o.Exported() {
				lines = append(lines, fmt.Sprint("go ", folder, " ", owner, o.Name(), " ", is))
			}
		}
		for _, name := range pkg.Scope().Names() {
			o := pkg.Scope().Lookup(name)
			if _, isType := o.(*types.TypeName); !isType || !o.Exported() {
				add("", o, typeName(o.Type()))
				continue
			}
			add("", o, "type")
			if fields, ok := o.Type().Underlying().(*types.Struct); ok {
				for field := range fields.Fields() {
					add(name+".", field, typeName(field.Type()))
				}
			}
			for _, receiver := range []types.Type{o.Type(), types.NewPointer(o.Type())} {
				for method := range types.NewMethodSet(receiver).Methods() {
					add("("+typeName(receiver)+").", method.Obj(), typeName(method.Type()))
				}
			}
		}
	}
	return lines
}

// typeName leaves out the names of a function's parameters, on which no caller depends.
func typeName(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range tuple.Variables() {
		variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(variables...)
}
