package guard

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

func errUnknownKeys(argument string) error {
	return problem.Newf("Keys are not known yet", argument,
		"%s is not known until apply, so the guard can't tell which of its keys the plan drops. Take the keys from variables, files or other inputs", argument)
}

func errProtected(argument string, keys []string, hints problem.Lazy) error {
	return problem.Newf("A protected key would be removed", argument,
		"This plan drops the protected %s.%s If nothing should go, undo the edit to %s. Otherwise add %s to removable in this same edit",
		describe(keys), hints, argument, dropped(keys))
}

func errTooMany(argument string, keys []string, limit int64, hints problem.Lazy) error {
	return problem.Newf("Too many keys would be removed", argument,
		"This plan drops %s, and max_removals is %d: %s.%s If nothing should go, undo the edit to %s. Otherwise add %s to removable in this same edit",
		problem.Count(len(keys), "key"), limit, problem.Names(keys), hints, argument, dropped(keys))
}

func errLimitDeleted(argument string, keys []string, limit int64, hints problem.Lazy) error {
	return problem.Newf("Too many keys would be removed", argument,
		"This plan drops %s, and deletes max_removals, which holds at %d until that has been applied: %s.%s "+
			"If nothing should go, undo the edit to %s. Otherwise set max_removals = %d for this apply, or add %s to removable",
		problem.Count(len(keys), "key"), limit, problem.Names(keys), hints, argument, len(keys), dropped(keys))
}

func errUnknownLimit(keys []string) error {
	return problem.Newf("The limit on removals is not known yet", "max_removals",
		"This plan drops the %s, and max_removals is not known until apply, which is too late to stop it. "+
			"Write the number out, or take it from a variable", describe(keys))
}

// warnUnguarded returns nil if there are no such keys.
func warnUnguarded(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return problem.Newf("A removable key is still configured", "removable",
		"removable names %s, so the guard would let %s go. Unless you are about to drop %[2]s, or to destroy the guard, take %[2]s out of removable",
		problem.Names(keys), pronoun(keys))
}

const destroyRemedy = "If you mean to, keep the guard and its keys in the configuration, add those keys to removable, and apply. Then destroy it, or remove its block"

func errDestroyProtected(keys []string) error {
	return problem.Newf("A protected key would be removed", "",
		"This plan destroys the guard, and so drops the protected %s. %s", describe(keys), destroyRemedy)
}

func errDestroyTooMany(keys []string, limit int64) error {
	return problem.Newf("Too many keys would be removed", "",
		"This plan destroys the guard, and so drops %s, but max_removals is %d: %s. %s",
		problem.Count(len(keys), "key"), limit, problem.Names(keys), destroyRemedy)
}

// describe gives `key "a"` or `keys "a" and "b"`.
func describe(keys []string) string {
	if len(keys) == 1 {
		return "key " + problem.Names(keys)
	}
	return "keys " + problem.Names(keys)
}

// dropped refers back to keys that a message has listed.
func dropped(keys []string) string {
	if len(keys) == 1 {
		return problem.Names(keys)
	}
	return "the dropped keys"
}

func pronoun(keys []string) string {
	if len(keys) == 1 {
		return "it"
	}
	return "them"
}

// hints returns sentences on why the refused keys may have gone missing. Each
// starts with a space.
func hints(refused []string, prior Memory, req Request) string {
	var b strings.Builder
	if len(req.Keys.Known) == 0 {
		fmt.Fprintf(&b, " %s is empty: check that the list it comes from was loaded.", req.KeysArgument)
	}
	if req.Removable.Open {
		b.WriteString(" removable is not wholly known until apply, and only its known entries count.")
	}
	named := refused[:min(len(refused), problem.Shown)]
	if typos := resembling(without(req.Keys.Known, prior.Keys), named); typos != "" {
		fmt.Fprintf(&b, " It also adds %s. Is that a typo, or a rename? A rename needs moved blocks and an entry in renames, or the old key's resources are destroyed.", typos)
	}
	for _, key := range named {
		if target, renamed := req.Renames[key]; renamed {
			fmt.Fprintf(&b, " renames takes %q to %q, which is not a new key.", key, target)
		}
	}
	if typos := resembling(without(req.Removable.Known, prior.Keys, prior.Removable), named); typos != "" {
		fmt.Fprintf(&b, " removable names %s.", typos)
	}
	return b.String()
}

// resembling lists the texts that look like one of the keys, each with that key.
func resembling(texts, keys []string) string {
	var found []string
	for _, text := range texts {
		if suggestion := problem.Suggest(text, keys)(); suggestion != "" {
			found = append(found, strconv.Quote(text)+suggestion)
		}
	}
	return problem.Join(found, problem.Shown)
}
