package source

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadTellsTextFromBinaryAtAnySize(t *testing.T) {
	for _, size := range []int{0, 1, binaryProbe, binaryProbe + 1} {
		text := strings.Repeat("x", size)
		files := fstest.MapFS{"text": {Data: []byte(text)}, "binary": {Data: []byte("\x00" + text)}}
		if file, err := read(files, "text", Whole); err != nil || file.Text != text {
			t.Errorf("%d bytes of text were not read whole: %v", size, err)
		}
		if file, err := read(files, "binary", Whole); file != nil || err != nil {
			t.Errorf("a binary file of %d bytes was read: %v", size+1, err)
		}
	}
	huge := &fstest.MapFile{Data: make([]byte, maxSize+1)}
	files := fstest.MapFS{"disk.img": huge, "all.yaml": huge}
	if _, err := read(files, "disk.img", Whole); err != nil {
		t.Errorf("a large binary file is a fault: %v", err)
	}
	if _, err := read(files, "all.yaml", Whole); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v for a large manifest", err)
	}
}
