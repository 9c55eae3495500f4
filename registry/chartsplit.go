package registry

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
)

const (
	// sectionSize is the size from which a chart's versions go on in another section.
	sectionSize = 1 << 20
	// maxKept bounds the memory for one index, which compresses about twentyfold.
	maxKept = 64 << 20
	// sectionCost is what a section takes beside its text.
	sectionCost = 128
)

var chartKey = regexp.MustCompile(`^["']?([\w.-]+)["']?:\s*$`)

// indexSection is some versions of one chart or, without a chart, the text between.
type indexSection struct {
	chart      string
	compressed []byte
}

func (s indexSection) text() []byte {
	text, _ := io.ReadAll(flate.NewReader(bytes.NewReader(s.compressed))) // it was written here
	return text
}

// indexSplitter cuts an index into sections as it arrives.
type indexSplitter struct {
	sections   []indexSection
	chart      string
	pending    bytes.Buffer
	compressor *flate.Writer
	kept       int
}

func readChartIndex(host string, body io.Reader) (*chartIndex, error) {
	var s indexSplitter
	s.compressor, _ = flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	text, split := bufio.NewReader(body), s.splitYAML
	if start, _ := text.Peek(16); bytes.HasPrefix(bytes.TrimLeft(start, " \r\n"), []byte("{")) {
		split = s.splitJSON
	}
	if err := split(text); err != nil {
		return nil, err
	}
	x := &chartIndex{host: host, sections: s.sections}
	x.whole = sync.OnceValues(x.parseWhole)
	return x, nil
}

// cut ends a section, and starts one of the given chart.
func (s *indexSplitter) cut(next string) error {
	var compressed bytes.Buffer
	s.compressor.Reset(&compressed)
	_, err := s.pending.WriteTo(s.compressor)
	err = errors.Join(err, s.compressor.Close())
	s.sections, s.chart = append(s.sections, indexSection{s.chart, bytes.Clone(compressed.Bytes())}), next
	if s.kept += compressed.Len() + sectionCost; s.kept > maxKept {
		return fmt.Errorf("%w: over the limit of %d MiB even when compressed", errTooLarge, maxKept>>20)
	}
	return err
}

// splitYAML takes the first indentation in the file for that of the charts' names.
func (s *indexSplitter) splitYAML(text io.Reader) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxParsedIndex)
	nameIndent, itemIndent := 0, 0
	for lines.Scan() {
		line := lines.Bytes()
		content := bytes.TrimLeft(line, " ")
		indent, isItem := len(line)-len(content), bytes.HasPrefix(content, []byte("- "))
		if nameIndent == 0 {
			nameIndent = indent
		}
		if isItem && s.pending.Len() == 0 {
			itemIndent = indent
		}
		isKey := len(content) > 0 && content[0] != '#' && content[0] != '-' && indent <= nameIndent
		var err error
		if isKey && s.chart != "" {
			err = s.cut("")
		} else if s.pending.Len() > sectionSize && (s.chart == "" || isItem && indent == itemIndent) {
			err = s.cut(s.chart)
		}
		s.pending.Write(line)
		s.pending.WriteByte('\n')
		if isKey && indent > 0 && chartKey.Match(content) {
			err = errors.Join(err, s.cut(string(chartKey.FindSubmatch(content)[1])))
		}
		if err != nil || s.pending.Len() > maxParsedIndex {
			return cmp.Or(err, errEntryTooLarge)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errEntryTooLarge
	}
	return errors.Join(lines.Err(), s.cut(""))
}

var errEntryTooLarge = fmt.Errorf("%w: an entry is over the limit of %d MiB", errTooLarge, maxParsedIndex>>20)

// splitJSON reads what "helm repo index --json" writes.
func (s *indexSplitter) splitJSON(text io.Reader) error {
	window := &io.LimitedReader{R: text}
	decoder := json.NewDecoder(window)
	err := eachMember(decoder, window, func(key string) error {
		if key != "entries" {
			return decoder.Decode(new(json.RawMessage))
		}
		s.pending.WriteString("entries: {}\n") // so that parseWhole finds a valid index, which lacks the chart
		return eachMember(decoder, window, func(chart string) error {
			var versions json.RawMessage
			if err := errors.Join(decoder.Decode(&versions), s.cut(chart)); err != nil {
				return err
			}
			s.pending.Write(versions)
			return nil
		})
	})
	if _, isGarbled := errors.AsType[*json.SyntaxError](err); isGarbled {
		s.sections = nil
		return nil
	}
	if window.N == 0 {
		return errEntryTooLarge
	}
	return errors.Join(err, s.cut(""))
}

// eachMember reads a JSON object. Each of its values may take maxParsedIndex bytes of window.
func eachMember(decoder *json.Decoder, window *io.LimitedReader, read func(key string) error) error {
	window.N = maxParsedIndex
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); err == nil {
			window.N = maxParsedIndex
			err = read(fmt.Sprint(key))
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	return err
}
