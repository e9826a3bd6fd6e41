package kcl

import "encoding/binary"

// wireWriter encodes plain data for the cache. Unlike gob it has no cost for
// each stream, and unlike JSON it keeps bytes that are not UTF-8.
type wireWriter []byte

func (w *wireWriter) numbers(numbers ...int) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(max(n, 0)))
	}
}

func (w *wireWriter) flags(flags ...bool) {
	for _, set := range flags {
		if set {
			w.numbers(1)
		} else {
			w.numbers(0)
		}
	}
}

func (w *wireWriter) strings(texts ...string) {
	for _, text := range texts {
		w.numbers(len(text))
		*w = append(*w, text...)
	}
}

func (w *wireWriter) list(texts []string) {
	w.numbers(len(texts))
	w.strings(texts...)
}

// wireReader decodes what a wireWriter wrote. Past a fault it gives zeros.
type wireReader struct {
	rest   string
	broken bool
}

func (r *wireReader) finished() bool { return !r.broken && r.rest == "" }

func (r *wireReader) number() int {
	n, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen32)]))
	if size <= 0 {
		r.rest, r.broken = "", true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// count reads how many things follow, each of a byte or more.
func (r *wireReader) count() int {
	n := r.number()
	if n > len(r.rest) {
		r.rest, r.broken = "", true
		return 0
	}
	return n
}

func (r *wireReader) flag() bool { return r.number() != 0 }

func (r *wireReader) string() (text string) {
	n := r.count()
	text, r.rest = r.rest[:n], r.rest[n:]
	return text
}

func (r *wireReader) list() (texts []string) {
	for range r.count() {
		texts = append(texts, r.string())
	}
	return texts
}
