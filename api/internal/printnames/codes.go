package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func parseFolders(folders []string) ([]*ast.File, error) {
	var files []*ast.File
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			files = append(files, file)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// argument is one position in the calls of a function. A function of the same package, or a method, is named as
// "package.name", like one that is imported.
type argument struct {
	function string
	position int
}

// search finds the text that ends up in a field named Code.
type search struct {
	codes map[string]bool
	// prefixes holds the arguments that become a code, with what is put before them: fault.BadField puts "invalid_".
	prefixes map[argument]string
}

// codesIn returns each text that is written to a field named Code, directly or through any number of calls.
func codesIn(files []*ast.File) []string {
	s := search{codes: map[string]bool{}, prefixes: map[argument]string{}}
	// A round may find another function that passes a code on, whose callers the next round then reads.
	for known := -1; known < len(s.prefixes); {
		known = len(s.prefixes)
		for _, file := range files {
			for _, declaration := range file.Decls {
				s.read(file.Name.Name, declaration)
			}
		}
	}
	return slices.Sorted(maps.Keys(s.codes))
}

func (s search) read(pkg string, declaration ast.Decl) {
	parameters := parametersOf(pkg, declaration)
	ast.Inspect(declaration, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			if key, ok := node.Key.(*ast.Ident); ok && key.Name == "Code" {
				s.follow("", node.Value, parameters)
			}
		case *ast.AssignStmt:
			for i, value := range node.Rhs {
				if target, ok := node.Lhs[i].(*ast.SelectorExpr); ok && target.Sel.Name == "Code" {
					s.follow("", value, parameters)
				}
			}
		case *ast.CallExpr:
			for _, function := range namesOf(pkg, node.Fun) {
				for i, value := range node.Args {
					if prefix, ok := s.prefixes[argument{function, i}]; ok {
						s.follow(prefix, value, parameters)
					}
				}
			}
		}
		return true
	})
}

// follow takes a value that becomes a code: text, a parameter, text joined to either, or a choice of these.
func (s search) follow(prefix string, value ast.Expr, parameters map[string]argument) {
	switch value := value.(type) {
	case *ast.BasicLit:
		if text := textOf(value); text != "" {
			s.codes[prefix+text] = true
		}
	case *ast.Ident:
		if parameter, ok := parameters[value.Name]; ok {
			s.prefixes[parameter] = prefix
		}
	case *ast.BinaryExpr:
		if start, ok := value.X.(*ast.BasicLit); ok {
			s.follow(prefix+textOf(start), value.Y, parameters)
		}
	case *ast.CallExpr:
		if slices.Contains(namesOf("", value.Fun), "cmp.Or") {
			for _, choice := range value.Args {
				s.follow(prefix, choice, parameters)
			}
		}
	}
}

func textOf(literal *ast.BasicLit) string {
	text, _ := strconv.Unquote(literal.Value) // A number has no text.
	return text
}

func parametersOf(pkg string, declaration ast.Decl) map[string]argument {
	parameters := map[string]argument{}
	if function, ok := declaration.(*ast.FuncDecl); ok {
		position := 0
		for _, group := range function.Type.Params.List {
			for _, name := range group.Names {
				parameters[name.Name] = argument{pkg + "." + function.Name.Name, position}
				position++
			}
		}
	}
	return parameters
}

// namesOf returns what a call may refer to. In x.f(), x is either a package or a value whose method is taken to be
// this package's.
func namesOf(pkg string, function ast.Expr) []string {
	switch function := function.(type) {
	case *ast.Ident:
		return []string{pkg + "." + function.Name}
	case *ast.SelectorExpr:
		names := []string{pkg + "." + function.Sel.Name}
		if x, ok := function.X.(*ast.Ident); ok {
			names = append(names, x.Name+"."+function.Sel.Name)
		}
		return names
	}
	return nil
}
