package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// replaced returns the keys that stay and are not known to keep their id, sorted.
func replaced(prior Memory, req Request) (keys []string) {
	for _, key := range req.Keys.Known {
		if old, ok := prior.IDs[key]; ok && req.IDs.Known[key] != old {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// unpermitted returns the keys whose old id is not their entry in replaceable.
func unpermitted(keys []string, prior Memory, req Request) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return req.Replaceable.Known[key] == prior.IDs[key] })
}

// checkReplaced refuses the replacement of a protected key's object, unless
// replaceable names that very object. It also refuses an id that is null or blank,
// which would protect nothing.
func checkReplaced(replaced []string, prior Memory, req Request) error {
	var problems problem.List
	if refused := unpermitted(prior.protectedAmong(replaced), prior, req); len(refused) > 0 {
		problems.Add(errReplaced(refused, prior, req))
	}
	for _, key := range req.Keys.Known {
		if id, ok := req.IDs.Known[key]; ok && id == "" {
			problems.Reportf("Null or blank id", "ids",
				"ids[%q] is null or blank, so it identifies no object. Give it an id, or leave the key out of ids. A key that has no object can go in keys", key)
		}
	}
	return problems.Err()
}

// stillReplaceable returns the keys whose entry in replaceable names the id that they
// have after this plan, sorted.
func stillReplaceable(req Request) []string {
	return slices.DeleteFunc(req.Replaceable.Keys(), func(key string) bool {
		id, known := req.IDs.Known[key]
		return !known || id != req.Replaceable.Known[key]
	})
}

// errReplaced indents its lists, because Terraform does not wrap an indented line.
func errReplaced(keys []string, prior Memory, req Request) error {
	heirs := map[string][]string{}
	for _, key := range req.Keys.Known {
		if id, known := req.IDs.Known[key]; known && id != prior.IDs[key] {
			heirs[id] = append(heirs[id], key)
		}
	}
	var fates, entries strings.Builder
	for _, key := range keys[:min(len(keys), problem.Shown)] {
		old := prior.IDs[key]
		fmt.Fprintf(&fates, "  %q has the id %q, and %s.", key, old, fate(key, req))
		if len(heirs[old]) > 0 {
			fmt.Fprintf(&fates, " The old id would go to the %s.", describe(heirs[old]))
		}
		if _, ok := req.Replaceable.Known[key]; ok {
			fates.WriteString(" Its entry in replaceable names another id.")
		}
		fates.WriteString("\n")
		fmt.Fprintf(&entries, "  %s = %s\n", quote(key), quote(old))
	}
	if hidden := len(keys) - problem.Shown; hidden > 0 {
		fmt.Fprintf(&fates, "  There are %d more, whose ids \"terraform state show\" prints for the guard.\n", hidden)
	}
	return problem.Newf("A protected object would be lost", "ids",
		"In this plan, %s would lose its object:\n\n%s\n%s\n\nIf the old object may go, or has gone already, add this to replaceable:\n\n%s\nAn entry permits that one replacement",
		subject(keys), &fates, causes(req), &entries)
}

func subject(keys []string) string {
	if len(keys) == 1 {
		return "a protected key"
	}
	return fmt.Sprintf("each of %d protected keys", len(keys))
}

// fate says what becomes of a key's id.
func fate(key string, req Request) string {
	switch {
	case req.IDs.Open || req.IDs.Awaited[key]:
		return "its next id is not known until apply"
	case req.IDs.Known[key] == "":
		return "would have none"
	default:
		return "would get another"
	}
}

// causes says where to look for the reason that an id changes.
func causes(req Request) string {
	text := "The cause may be an edit that forces a replacement, -replace, a rename without moved blocks, a shift in a counted list, " +
		"or an object that is tainted or was deleted outside Terraform. To keep the object, undo the cause."
	if req.IDs.Open {
		text = "ids as a whole is not known until apply. Build it so that its keys are known, and only the ids of new objects are not."
	}
	if !req.Replaceable.Complete() {
		text += " replaceable is not wholly known until apply, and only its known entries count."
	}
	return text
}

// quote writes text as HCL, for the user to paste.
func quote(text string) []byte {
	return hclwrite.TokensForValue(cty.StringVal(text)).Bytes()
}

// warnReplaceable returns nil if there are no such keys.
func warnReplaceable(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return problem.Newf("A replaceable id is still in use", "replaceable",
		"replaceable names the present id of the %s, so the guard would not stop a replacement. Unless you are about to make one, take %s out of replaceable",
		describe(keys), pronoun(keys))
}

// warnUncheckedRenames warns of the renames whose missing moved blocks would not fail the plan.
func warnUncheckedRenames(renamed, replaced []string, prior Memory, req Request) error {
	var warnings problem.List
	if unseen := slices.DeleteFunc(slices.Clone(renamed), func(key string) bool { return prior.IDs[key] != "" }); len(unseen) > 0 {
		warnings.Reportf("The guard can't check a rename", "renames",
			"The guard remembers no id for the renamed %s, so it can't tell whether the objects follow. "+
				"Write moved blocks for the resources, and check that the plan destroys none of them", describe(unseen))
	}
	if unprotected := unpermitted(among(renamed, replaced), prior, req); len(unprotected) > 0 {
		warnings.Reportf("A renamed key loses its object", "renames",
			"The id of the renamed %s does not follow, which the guard allows because it does not protect %s. "+
				"To keep the objects, write moved blocks for the resources", describe(unprotected), pronoun(unprotected))
	}
	return warnings.Err()
}
