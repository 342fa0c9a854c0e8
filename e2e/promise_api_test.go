package e2e

import (
	"fmt"
	"go/types"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/bifold/bifold/internal/testkit"
)

func TestReleasedGoAPI(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: testkit.ModuleDir()}, ".", "./connect", "./mcptest")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	var api []string
	for _, pkg := range loaded {
		scope := pkg.Types.Scope()
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				api = append(api, describeObject(object)...)
			}
		}
	}
	checkReleased(t, "go-api", api)
}

// describeObject gives a line for each field and method, so that adding one changes no other line.
func describeObject(object types.Object) []string {
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s = %s", name, object.Val())}
	case *types.TypeName:
		var lines []string
		if fields, ok := object.Type().Underlying().(*types.Struct); ok {
			lines = append(lines, name+" struct")
			for field := range fields.Fields() {
				if field.Exported() {
					lines = append(lines, name+"."+field.Name()+" "+typeName(field.Type()))
				}
			}
		} else {
			lines = append(lines, name+" "+typeName(object.Type().Underlying()))
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, name+"."+method.Obj().Name()+" "+typeName(method.Type()))
			}
		}
		return lines
	}
	return []string{name + " " + typeName(object.Type())}
}

// typeName leaves out the names of a function's parameters, which no caller depends on.
func typeName(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var values []*types.Var
			for value := range tuple.Variables() {
				values = append(values, types.NewParam(0, nil, "", value.Type()))
			}
			return types.NewTuple(values...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}
