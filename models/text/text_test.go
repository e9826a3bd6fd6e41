package text

import (
	"errors"
	"testing"
)

func TestDecodeGivesPlainUTF8(t *testing.T) {
	for _, saved := range []string{"é\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		if got, err := Decode([]byte(saved)); err != nil || string(got) != "é\n" {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
	_, err := Decode([]byte("a\ncaf\xe9\n"))
	if encoding, ok := errors.AsType[*EncodingError](err); !ok || encoding.Line != 2 {
		t.Errorf("Latin-1 gave %v", err)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"port", "targetPort", "protocol", "name"}
	for word, want := range map[string]string{"targetport": "targetPort", "prot": "port", "anme": "name", "image": "", "x": ""} {
		if got := Nearest(word, candidates); got != want {
			t.Errorf("%q gave %q, want %q", word, got, want)
		}
	}
}

func TestPrintableDisarmsTerminalCodes(t *testing.T) {
	if got := Printable("é\t\x1b[2J\r\u202e\n"); got != "é\t"+`\x1b[2J\r\u202e`+"\n" {
		t.Errorf("got %q", got)
	}
}
