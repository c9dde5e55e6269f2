//go:build integration

package aws_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"net"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server" // It registers the protocol's messages.
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// Every command of the CLI asks the AWS provider for the schemas of all its types, which
// costs several times as much as the rest of a small plan. So the CLI attaches to a relay.
// That leaves out the types which no test names, and passes every other call on untouched.

// attachment is one provider's entry in TF_REATTACH_PROVIDERS.
type attachment struct {
	Protocol             string
	ProtocolVersion, Pid int
	Test                 bool
	Addr                 struct{ Network, String string }
}

// withFewerSchemas puts a relay before a running provider. It takes and returns an [attachment] as JSON.
func withFewerSchemas(t *testing.T, encoded string) string {
	t.Helper()
	var target attachment
	tftest.Check(t, json.Unmarshal([]byte(encoded), &target))
	provider, err := grpc.NewClient("unix:"+target.Addr.String, grpc.WithTransportCredentials(insecure.NewCredentials()))
	tftest.Check(t, err)
	t.Cleanup(func() { tftest.Check(t, provider.Close()) })

	target.Addr.String += ".relay"
	listener, err := net.Listen("unix", target.Addr.String)
	tftest.Check(t, err)
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error { return relay(call, provider) }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)

	relayed, err := json.Marshal(target)
	tftest.Check(t, err)
	return string(relayed)
}

// relay answers one call of the CLI's. An Empty can stand for any message, because it
// keeps the fields that it doesn't know.
func relay(call grpc.ServerStream, provider *grpc.ClientConn) error {
	method, _ := grpc.MethodFromServerStream(call)
	if !strings.HasPrefix(method, "/tfplugin5.Provider/") {
		// The CLI does without the rest, such as the stream of the provider's output.
		return status.Error(codes.Unimplemented, method)
	}
	var request, response emptypb.Empty
	if err := call.RecvMsg(&request); err != nil {
		return err
	}
	if path.Base(method) == "GetSchema" {
		schemas, err := fewerSchemas(call.Context(), provider, method)
		if err != nil {
			return err
		}
		return call.SendMsg(schemas)
	}
	if err := provider.Invoke(call.Context(), method, &request, &response); err != nil {
		return err
	}
	return call.SendMsg(&response)
}

// keptSchemas is the answer of the first provider that was asked. They all run one program.
var keptSchemas struct {
	sync.Mutex
	response proto.Message
}

// fewerSchemas returns the provider's schemas without the types that no test names.
func fewerSchemas(ctx context.Context, provider *grpc.ClientConn, method string) (proto.Message, error) {
	keptSchemas.Lock()
	defer keptSchemas.Unlock()
	if keptSchemas.response != nil {
		return keptSchemas.response, nil
	}
	named, err := namedTypes()
	if err != nil {
		return nil, err
	}
	responseType, err := protoregistry.GlobalTypes.FindMessageByName("tfplugin5.GetProviderSchema.Response")
	if err != nil {
		return nil, err
	}
	response := responseType.New()
	if err := provider.Invoke(ctx, method, &emptypb.Empty{}, response.Interface(), grpc.MaxCallRecvMsgSize(256<<20)); err != nil {
		return nil, err
	}
	// Resources, data sources and the like each have a map from a type's name to its schema.
	for field, value := range response.Range {
		if !field.IsMap() {
			continue
		}
		value.Map().Range(func(name protoreflect.MapKey, _ protoreflect.Value) bool {
			if awsType.MatchString(name.String()) && !named[name.String()] {
				value.Map().Clear(name)
			}
			return true
		})
	}
	keptSchemas.response = response.Interface()
	return keptSchemas.response, nil
}

var awsType = regexp.MustCompile(`aws_\w+`)

// namedTypes returns every word that may be an AWS type in the examples and the acceptance tests.
func namedTypes() (map[string]bool, error) {
	named := map[string]bool{}
	for _, folder := range []string{"examples", "internal/acceptance"} {
		err := filepath.WalkDir(filepath.Join(toolchain.Root(), folder), func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == ".terraform":
				return fs.SkipDir
			case !entry.Type().IsRegular():
				return nil
			}
			content, err := os.ReadFile(file)
			for _, name := range awsType.FindAll(content, -1) {
				named[string(name)] = true
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return named, nil
}
