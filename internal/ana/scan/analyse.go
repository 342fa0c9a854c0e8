package scan

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/scan/conventions"
	"github.com/bifold/bifold/internal/ana/scan/lang"
	"github.com/bifold/bifold/internal/ana/scan/lang/facts"
	"github.com/bifold/bifold/internal/ana/scan/lang/tree"
	"github.com/bifold/bifold/internal/ana/scan/stack"
	"github.com/bifold/bifold/internal/ana/scan/survey"
	"github.com/bifold/bifold/internal/ana/scanfile"
	"github.com/bifold/bifold/internal/safefile"
)

// analyse works out what takes all the files together: the graph, the stack and the house style.
func (s *scanner) analyse(ctx context.Context, src source, files []file, data *index.Data) (*scanfile.Scan, []parsed) {
	var (
		nodes    = make([]tree.File, 0, len(files))
		surveyed = make([]survey.File, 0, len(files))
		cache    = make([]parsed, 0, len(files))
	)
	data.Files = make([]index.FileData, 0, len(files))
	for i := range files {
		f := &files[i]
		switch {
		case f.absent:
			continue
		case f.skip != "":
			data.Skipped = append(data.Skipped, index.Skip{Path: f.Path, Reason: f.skip, Stamp: f.Stamp})
		default:
			f.classify()
			data.Files = append(data.Files, f.FileData)
			nodes = append(nodes, tree.File{Path: f.Path, Facts: f.facts})
			cache = append(cache, f.parsed)
		}
		// A lock file names the package manager, however large it is.
		if f.skip != index.SkipIgnored && !strings.HasSuffix(f.Path, "/") {
			surveyed = append(surveyed, survey.File{
				Path: f.Path, Test: f.Flags&index.Test != 0, Generated: f.skip != "" || f.Flags&index.Generated != 0, Tally: f.parsed.Tally,
			})
		}
	}

	manifests := manifestReader{reader: src.reader(), files: files, texts: map[string][]byte{}}
	defer manifests.reader.close()
	read := func(name string) ([]byte, error) { return manifests.read(ctx, name) }
	var graph *tree.Graph
	var resolving sync.WaitGroup
	resolving.Go(func() { graph = lang.Resolve(nodes, read) })
	overview := survey.New(filepath.Base(s.root.Dir), surveyed, read)
	scan := stack.Detect(overview)
	conventions.Measure(overview, scan)
	for i := range data.Files {
		if pkg := scan.PackageFor(data.Files[i].Path); pkg != nil {
			data.Files[i].Package = pkg.Path
		}
	}
	resolving.Wait()

	addGraph(data, graph)
	s.reportManifests(graph.Problems, overview.Problems())
	return scan, cache
}

// maxProblems keeps a folder of broken fixtures from filling the screen.
const maxProblems = 5

// reportManifests warns once of each manifest that could not be used. Those of
// tests are often broken on purpose.
func (s *scanner) reportManifests(ofGraph []tree.Problem, ofStack []survey.Problem) {
	problems := map[string]string{}
	for _, problem := range ofStack {
		problems[problem.Path] = "the stack or the style may be incomplete: " + problem.Message
	}
	for _, problem := range ofGraph {
		problems[problem.Path] = "imports may be missing: " + problem.Message
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(problems)), lang.IsTest)
	for _, path := range paths[:min(len(paths), maxProblems)] {
		s.warnf("%s could not be used, so %s", path, problems[path])
	}
	if more := len(paths) - maxProblems; more > 0 {
		s.warnf("Nor could %d more manifests.", more)
	}
}

// A manifestReader reads listed files for the resolvers and for the survey, which
// mostly want the same ones. It is safe for concurrent use.
type manifestReader struct {
	mu     sync.Mutex
	reader reader
	files  []file
	texts  map[string][]byte
}

// read returns a copy, since some decoders work in place.
func (m *manifestReader) read(ctx context.Context, name string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	content, ok := m.texts[name]
	if !ok {
		f := find(m.files, name)
		if f == nil || f.skip == index.SkipIgnored {
			return nil, fs.ErrNotExist
		}
		var err error
		if content, err = m.reader.read(ctx, f); err != nil {
			return nil, err
		}
		m.texts[name] = content
	}
	return safefile.Text(content), nil
}

func (f *file) classify() {
	set := func(flag index.Flags, on bool) {
		if on {
			f.Flags |= flag
		}
	}
	test := lang.IsTest(f.Path)
	set(index.Test, test)
	set(index.Generated, isLockFile(f.Path))
	language := lang.For(f.Path)
	if language == nil || f.facts == nil {
		f.Flags |= index.Unsupported
		return
	}
	f.Language, f.Source, f.Generator = language.Name, f.facts.Source, f.facts.Generator
	set(index.InlineTests, !test && f.facts.Counts[facts.Tests] > 0)
	set(index.Generated, f.facts.Generated)
	set(index.Broken, f.facts.Broken)
}

var edgeKinds = [...]index.EdgeKind{
	tree.Static: index.Static, tree.Lazy: index.Lazy, tree.TypeOnly: index.TypeOnly, tree.Peer: index.Peer, tree.Asset: index.Asset,
}

func addGraph(data *index.Data, graph *tree.Graph) {
	data.Edges = make([]index.Edge, len(graph.Edges))
	for i, e := range graph.Edges {
		uses := make([]index.Use, len(e.Names))
		for j, name := range e.Names {
			uses[j] = index.Use(name)
		}
		data.Edges[i] = index.Edge{From: e.From, To: e.To, Kind: edgeKinds[e.Kind], Line: e.Line, Uses: uses}
	}
	for _, imported := range graph.Packages {
		f := &data.Files[imported.From]
		f.PackageImports = append(f.PackageImports, imported.Dir)
	}
	for generated, source := range graph.Sources {
		data.Files[generated].Source = data.Files[source].Path
	}
}
