package impact

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/testrun"
)

// places is what the paths of an index say.
type places struct {
	files   []place
	folders []folder
	// folderIDs and wordIDs number the folders and the words of all paths.
	folderIDs, wordIDs map[string]int32
	holders            [][]index.FileID // by word
	idf                []float32        // by word
	stems              map[string][]index.FileID
}

type folder struct {
	files []index.FileID
	words []int32
}

// A place is a path taken apart.
type place struct {
	path, dir, base string
	// stem is the file's name without extension, case or test affixes. A name
	// such as index.ts stands for its folder's.
	stem           string
	folder         int32   // -1 for one that the index lacks
	stemWords      []int32 // those of the stem
	pathWords      []int32 // those of the whole path
	norm           float32
	test, runnable bool
}

func isTestWord(word string) bool {
	return word == "test" || word == "tests" || word == "spec" || word == "specs" || word == "snap"
}

// saysNothing reports a name that only marks a file's role in its folder.
func saysNothing(stem string) bool {
	return slices.Contains([]string{"", "index", "mod", "init", "lib", "src", "main"}, stem)
}

func wordsOf(text string) []string {
	var words []string
	for identifier := range index.Identifiers(text) {
		words = slices.AppendSeq(words, index.Words(identifier))
	}
	return words
}

func newPlaces(ix *index.Index) *places {
	p := &places{
		files: make([]place, ix.Len()), folderIDs: map[string]int32{}, wordIDs: map[string]int32{},
		stems: make(map[string][]index.FileID, ix.Len()),
	}
	for id := range index.FileID(ix.Len()) {
		file := ix.Path(id)
		if dir := path.Dir(file); p.folderOf(dir) < 0 {
			p.folderIDs[dir] = int32(len(p.folders))
			p.folders = append(p.folders, folder{words: p.number(wordsOf(dir), true)})
		}
		here := p.split(file, true)
		here.test = ix.Is(id, index.Test)
		here.runnable = testrun.Runnable(file)
		p.files[id] = here
		p.folders[here.folder].files = append(p.folders[here.folder].files, id)
		p.stems[here.stem] = append(p.stems[here.stem], id)
		for _, word := range here.pathWords {
			p.holders[word] = append(p.holders[word], id)
		}
	}
	for _, holders := range p.holders {
		p.idf = append(p.idf, float32(math.Log(float64(ix.Len()+1)/float64(max(len(holders), 1)))))
	}
	for i := range p.files {
		p.files[i].norm = sqrt(p.shared(p.files[i].pathWords, p.files[i].pathWords))
	}
	return p
}

// locate takes apart a path that the index lacks.
func (p *places) locate(file string) place {
	here := p.split(file, false)
	here.runnable = testrun.Runnable(file)
	here.test = here.runnable
	here.norm = sqrt(p.shared(here.pathWords, here.pathWords))
	return here
}

func (p *places) folderOf(dir string) int32 {
	if id, ok := p.folderIDs[dir]; ok {
		return id
	}
	return -1
}

func (p *places) split(file string, learn bool) place {
	here := place{path: file, dir: path.Dir(file), base: path.Base(file)}
	here.folder = p.folderOf(here.dir)
	name := strings.TrimSuffix(here.base, path.Ext(here.base[1:]))
	for dir := here.dir; ; name, dir = path.Base(dir), path.Dir(dir) {
		words := slices.DeleteFunc(wordsOf(name), isTestWord)
		here.stem, here.stemWords = strings.Join(words, ""), p.number(words, learn)
		if here.stem == "" && len(name) == 1 {
			here.stem = name // Too short to be a word.
		}
		if !saysNothing(here.stem) || dir == "." || dir == "/" {
			break
		}
	}
	if here.folder >= 0 {
		here.pathWords = slices.Concat(p.folders[here.folder].words, here.stemWords)
	} else {
		here.pathWords = slices.Concat(p.number(wordsOf(here.dir), false), here.stemWords)
	}
	slices.Sort(here.pathWords)
	here.pathWords = slices.Compact(here.pathWords)
	return here
}

// number returns the sorted numbers of words, singular and plural alike. It
// leaves out unknown ones unless it is to learn them.
func (p *places) number(words []string, learn bool) []int32 {
	ids := make([]int32, 0, len(words))
	for _, word := range words {
		word = strings.TrimSuffix(word, "s")
		id, ok := p.wordIDs[word]
		if !ok && learn {
			id, ok = int32(len(p.holders)), true
			p.wordIDs[word], p.holders = id, append(p.holders, nil)
		}
		if ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// shared sums the squared weights of the words that are in both lists.
func (p *places) shared(a, b []int32) (sum float32) {
	for _, word := range a {
		if slices.Contains(b, word) {
			sum += p.idf[word] * p.idf[word]
		}
	}
	return sum
}

// covered is the share of a that is in b, by weight.
func (p *places) covered(a, b []int32) float32 { return p.shared(a, b) / (p.shared(a, a) + 1) }

// namesakes returns the files with a stem, or none if it is too common to mean anything.
func (p *places) namesakes(stem string) []index.FileID {
	if files := p.stems[stem]; stem != "" && len(files) <= maxHolders {
		return files
	}
	return nil
}

// twinOf returns the nearest runnable test that is named after a file, or -1.
func (p *places) twinOf(here *place) index.FileID {
	twin, nearest := index.FileID(-1), float32(-1)
	for _, id := range p.namesakes(here.stem) {
		if other := &p.files[id]; other.runnable && !here.test {
			if nearness := p.shared(here.pathWords, other.pathWords) / (other.norm + 1); nearness > nearest {
				twin, nearest = id, nearness
			}
		}
	}
	return twin
}
