// Package fingerprint hashes Terraform values through a canonical encoding.
//
// The encoding and the presets are frozen: users store fingerprints, and a
// change would move their pins. docs/guides/fingerprints.md specifies them.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/preset"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Of returns the fingerprint of v, which is at the given position in the user's
// input. The result is a string, unknown if the options or any content are.
func Of(v cty.Value, at value.Path, o Options) (cty.Value, error) {
	e := encoder{at: at, zeroIsUnset: o.zeroIsUnset}
	e.value(v, o.paths)
	if e.unknown || o.unknown || awaitsUpload(v, o.preset) || e.err != nil {
		return cty.UnknownVal(cty.String), e.err
	}
	sum := sha256.Sum256(e.out)
	return cty.StringVal(hex.EncodeToString(sum[:])), nil
}

// awaitsUpload reports whether v still shows the checksum of code that is about
// to be replaced.
func awaitsUpload(v cty.Value, p *preset.Preset) bool {
	if p == nil || p.Upload == nil || value.Attribute(v, p.Upload.Signal).IsKnown() {
		return false
	}
	checksum, _ := value.Text(value.Attribute(v, p.Upload.Checksum))
	return checksum == ""
}

// OfEach returns key → fingerprint for a map or an object of items.
func OfEach(items cty.Value, o Options) (cty.Value, error) {
	if !items.IsKnown() {
		return cty.UnknownVal(cty.Map(cty.String)), nil
	}
	at := value.Root("items")
	entries, err := value.KeyedEntries(items, at)
	var problems problem.List
	problems.Add(err)
	fingerprints := make(map[string]cty.Value, len(entries))
	for _, entry := range entries {
		fingerprints[entry.Step.Name], err = Of(entry.Value, at.Then(entry.Step), o)
		problems.Add(err)
	}
	return value.Map(cty.String, fingerprints), problems.Err()
}

// WellFormed reports whether text could be a fingerprint.
func WellFormed(text string) bool {
	return len(text) == hex.EncodedLen(sha256.Size) && strings.Trim(text, "0123456789abcdef") == ""
}
