package index

import (
	"errors"
	"os"
	"runtime"
	"testing"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
)

func TestAHugeDamagedIndexTakesNoMemory(t *testing.T) {
	root := &project.Root{Dir: testkit.Files(t, map[string]string{StoredAt: string(Pack("any", []byte("part")))})}
	if err := checkOnDisk(root, StoredAt); err != nil {
		t.Errorf("a sound file: %v", err)
	}
	if err := os.Truncate(root.Path(StoredAt), checkedFirstSize+wordSize); err != nil {
		t.Skip(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Load(root)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrDamaged) || taken > checkedFirstSize/2 {
		t.Errorf("got %v, after taking %d bytes", err, taken)
	}
}
