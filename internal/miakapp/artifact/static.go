package artifact

import "github.com/evanw/esbuild/pkg/api"

// staticFaults finds what the grammar allows and the language still forbids, such
// as a break outside a loop or a breach of strict mode. esbuild knows these rules,
// but gives neither tokens nor a tree, so it cannot replace the other parser.
func staticFaults(src []byte) []fault {
	refusals := api.Transform(string(src), api.TransformOptions{Loader: api.LoaderJS, MinifyWhitespace: true}).Errors
	if len(refusals) == 0 || refusals[0].Location == nil {
		return nil
	}
	at := refusals[0].Location // Its column counts bytes.
	return []fault{{min(offsetOf(src, at.Line, 1)+at.Column, len(src)), KindSyntax, shorten(refusals[0].Text)}}
}
