package kusion

import (
	"context"
	"io"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func TestPanicIsAnError(t *testing.T) {
	m := &module{generate: func(context.Context, request, io.Writer) ([][]byte, error) { panic("out of range") }}
	response, err := m.handle(nil, t.Context(), func(any) error { return nil }, nil)
	if response != nil || status.Code(err) != codes.Unknown || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("gave %v and error %v", response, err)
	}
}

func TestCutRequestIsAnError(t *testing.T) {
	if _, err := decodeRequest([]byte("\x0a\x04sh")); err == nil {
		t.Error("no error")
	}
}

func TestHostCallNeedsCookieAndNoArguments(t *testing.T) {
	t.Setenv(cookieKey, "")
	if IsHostCall([]string{"svcc"}) {
		t.Error("a host call with no cookie")
	}
	t.Setenv(cookieKey, cookieValue)
	if !IsHostCall([]string{"svcc"}) || IsHostCall([]string{"svcc", "version"}) {
		t.Error("the cookie must choose the mode, unless there is a command")
	}
}

func TestModuleVersion(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3":                 "1.2.3",
		"v1.2.3-4-g0a1b2c+dirty": "1.2.3-4-g0a1b2c-dirty",
		"dev":                    "0.0.0-dev",
		"0123456":                "0.0.0-dev-0123456",
		"nightly/1.02":           "0.0.0-dev-nightly-1-02",
	} {
		if have := moduleVersion(version); have != want {
			t.Errorf("%s gives %s, want %s", version, have, want)
		}
	}
}
