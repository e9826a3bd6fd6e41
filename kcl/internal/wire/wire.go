// Package wire encodes plain data for the cache. Unlike gob it has no cost for
// each stream, and unlike JSON it keeps bytes that are not UTF-8.
package wire

import "encoding/binary"

// Writer is the data encoded so far.
type Writer []byte

// Numbers writes each number, and a negative one as 0.
func (w *Writer) Numbers(numbers ...int) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(max(n, 0)))
	}
}

// Flags writes each flag.
func (w *Writer) Flags(flags ...bool) {
	for _, set := range flags {
		if set {
			w.Numbers(1)
		} else {
			w.Numbers(0)
		}
	}
}

// Texts writes each text.
func (w *Writer) Texts(texts ...string) {
	for _, text := range texts {
		w.Numbers(len(text))
		*w = append(*w, text...)
	}
}

// List is [Writer.Texts] for a number of texts that the reader does not know.
func (w *Writer) List(texts []string) {
	w.Numbers(len(texts))
	w.Texts(texts...)
}

// Reader decodes what a Writer wrote. Past a fault it gives zeros.
type Reader struct {
	rest   string
	broken bool
}

// NewReader returns a reader at the start of data.
func NewReader(data []byte) *Reader { return &Reader{rest: string(data)} }

// Finished reports whether all the data was read, with no fault.
func (r *Reader) Finished() bool { return !r.broken && r.rest == "" }

// Number reads one of [Writer.Numbers].
func (r *Reader) Number() int {
	n, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen32)]))
	if size <= 0 {
		r.rest, r.broken = "", true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// Count reads how many things follow, each of a byte or more.
func (r *Reader) Count() int {
	n := r.Number()
	if n > len(r.rest) {
		r.rest, r.broken = "", true
		return 0
	}
	return n
}

// Flag reads one of [Writer.Flags].
func (r *Reader) Flag() bool { return r.Number() != 0 }

// Text reads one of [Writer.Texts].
func (r *Reader) Text() (text string) {
	n := r.Count()
	text, r.rest = r.rest[:n], r.rest[n:]
	return text
}

// List reads a [Writer.List].
func (r *Reader) List() (texts []string) {
	for range r.Count() {
		texts = append(texts, r.Text())
	}
	return texts
}
