package advice_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// The stand-in provider has what terraform_data lacks and real types have:
// separate attributes, some of which force a replacement, a computed attribute
// other than the id, and a sensitive one. The id of a standin_user is its first name, that of a
// standin_file is its path, and the endpoint of a standin_secret is sensitive. It runs
// within the test binary, so the CLI need not start it.

var attachment string

func TestMain(m *testing.M) {
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
		if err := os.Setenv(name, "off"); err != nil {
			log.Fatal(err)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	ready, closed := make(chan *plugin.ReattachConfig), make(chan struct{})
	go func() {
		if err := tf6server.Serve("registry.terraform.io/hashicorp/standin", providerserver.NewProtocol6(standIn{}),
			tf6server.WithDebug(ctx, ready, closed), tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithoutLogStderrOverride()); err != nil {
			log.Fatal(err)
		}
	}()
	config := <-ready
	encoded, err := json.Marshal(map[string]any{
		"Protocol": config.Protocol, "ProtocolVersion": config.ProtocolVersion, "Pid": config.Pid, "Test": true,
		"Addr": map[string]string{"Network": config.Addr.Network(), "String": config.Addr.String()},
	})
	if err != nil {
		log.Fatal(err)
	}
	attachment = string(encoded)
	m.Run()
	stop()
	<-closed
}

// newWorkspace returns a workspace that has the stand-in provider too.
func newWorkspace(t testing.TB, config string) *tftest.Workspace {
	t.Helper()
	w := tftest.Empty(t)
	w.Config(config)
	w.Dir.Env = append(w.Dir.Env, `TF_REATTACH_PROVIDERS={"`+w.Dir.CLI.Registry()+`/hashicorp/standin":`+attachment+"}")
	return w
}

type standIn struct{}

func (standIn) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "standin"
}

func (standIn) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"token": providerschema.StringAttribute{Optional: true}}
}
func (standIn) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (standIn) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (standIn) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return standInResource("standin_object") },
		func() resource.Resource { return standInResource("standin_user") },
		func() resource.Resource { return standInResource("standin_file") },
		func() resource.Resource { return standInResource("standin_secret") },
	}
}

type standInResource string

func (r standInResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = string(r)
}

func (r standInResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	computed := schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}}
	inPlace := schema.StringAttribute{Optional: true}
	replacing := schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}}
	endpoint := computed
	endpoint.Sensitive = r == "standin_secret"
	resp.Schema.Version = 1
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id": computed, "endpoint": endpoint, "size": schema.Int64Attribute{Optional: true},
		"name": inPlace, "note": inPlace, "team": inPlace, "address": inPlace, "owner": inPlace,
		"range": replacing, "device": replacing, "parent": replacing, "path": replacing,
		"password": schema.StringAttribute{Optional: true, Sensitive: true},
	}
}

// UpgradeState reads version 0, in which the endpoint was called the host.
func (standInResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
		resp.DynamicValue = &tfprotov6.DynamicValue{JSON: bytes.ReplaceAll(req.RawState.JSON, []byte(`"host"`), []byte(`"endpoint"`))}
	}}}
}

func (r standInResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	id := "obj-" + strings.ToLower(rand.Text()[:12])
	if attribute := map[standInResource]string{"standin_user": "name", "standin_file": "path"}[r]; attribute != "" {
		resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root(attribute), &id)...)
	}
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), id)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("endpoint"), strings.ToLower(rand.Text()[:8])+".example")...)
}

func (standInResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}
func (standInResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (standInResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
