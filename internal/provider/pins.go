package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/pin"
)

// pinType is [pin.Type] for schemas.
var pinType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"version": types.StringType, "fingerprint": types.StringType, "id": types.StringType,
}}

// logDecisions writes a debug line for each key. It leaves out content, and
// fingerprints too, from which a weak secret could be guessed.
func logDecisions(ctx context.Context, decisions pin.Decisions) {
	for _, key := range slices.Sorted(maps.Keys(decisions)) {
		d := decisions[key]
		tflog.Debug(ctx, "Decided a pin", map[string]any{"key": key, "reason": string(d.Reason), "known": d.Pin.Version.IsKnown()})
	}
}
