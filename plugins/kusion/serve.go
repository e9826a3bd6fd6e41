// Package kusion makes svcc a Kusion module, whose accessory is svcc.Services.
//
// It speaks the protocol itself, because Kusion's framework answers a panic with
// an empty success, on which Kusion deletes the live resources.
package kusion

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/svcc-dev/svcc/models/text"
)

const (
	cookieKey   = "MODULE_PLUGIN"
	cookieValue = "ON"
	pluginName  = "module-default"
)

// IsHostCall reports whether Kusion started the process as a module: with its
// cookie in the environment, and no arguments.
func IsHostCall(args []string) bool {
	return len(args) == 1 && os.Getenv(cookieKey) == cookieValue
}

// Serve answers Kusion until it is told to stop.
func Serve() {
	// Kusion logs the real stderr. It discards what go-plugin puts in its place.
	log := os.Stderr
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: cookieKey, MagicCookieValue: cookieValue},
		Plugins:         plugin.PluginSet{pluginName: &module{generate: generate, log: log}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: log, JSONFormat: true}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			// gRPC's default of 4 MiB is too little for a Service with many endpoints.
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32))...)
		},
	})
}

// module is the gRPC service Module, which has one method.
type module struct {
	plugin.NetRPCUnsupportedPlugin
	generate func(ctx context.Context, call request, log io.Writer) (resources [][]byte, err error)
	log      io.Writer
}

func (m *module) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "Module",
		Methods:     []grpc.MethodDesc{{MethodName: "Generate", Handler: m.handle}},
	}, nil)
	return nil
}

func (*module) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.New("svcc serves the module protocol, and is no client of it")
}

func (m *module) handle(_ any, ctx context.Context, receive func(any) error, _ grpc.UnaryServerInterceptor) (any, error) { //nolint:revive // gRPC fixes the order
	response, err := m.answer(ctx, receive)
	if err != nil {
		return nil, status.Error(codes.Unknown, text.Printable(err.Error()))
	}
	return response, nil
}

// answer carries both messages as the unknown fields of an empty one, which
// spares generated code.
func (m *module) answer(ctx context.Context, receive func(any) error) (response *emptypb.Empty, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			response, err = nil, fmt.Errorf("internal error, which is a bug in svcc: %v", cause)
		}
	}()
	var message emptypb.Empty
	if err := receive(&message); err != nil {
		return nil, err
	}
	call, err := decodeRequest(message.ProtoReflect().GetUnknown())
	if err != nil {
		return nil, err
	}
	resources, err := m.generate(ctx, call, m.log)
	if err != nil {
		// Kusion prints this after a long preamble, so the report starts a line of its own.
		return nil, fmt.Errorf("svcc cannot build the Services of app %q:\n\n%w", call.app, err)
	}
	response = &emptypb.Empty{}
	response.ProtoReflect().SetUnknown(encodeResponse(resources))
	return response, nil
}
