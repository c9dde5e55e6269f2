package decide

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/collection"
)

// hazard is why some texts are no names. Keys and the targets of a placement are written
// to files and shown in plans, and an edit to one replaces its object.
type hazard uint8

const (
	harmless hazard = iota
	secret
	severalLines
	tooLong
)

// longestKey is the most characters that a name has.
const longestKey = 128

var (
	secretWord = regexp.MustCompile(`(?i)(^|_)(pass(word|wd|phrase)?|secret|token|credential|(private|api|access|secret)_?key)s?(_(list|values?|strings?))?$`)
	// settingWord matches what users change while the object stays.
	settingWord = regexp.MustCompile(`(?i)(^|_)(size|(instance|machine|server|node|volume|disk)_(type|class|classe)|flavou?r|sku|image|ami|version|description)s?(_(list|ids?|gb))?$`)
)

// danger returns what speaks against taking keys from a list.
func danger(f *folder, g *Group, list hclsyntax.Expression, keyText string) hazard {
	key, err := collection.ParseKey(keyText)
	if err != nil {
		return harmless
	}
	if slices.ContainsFunc(attributesIn(keyText), secretWord.MatchString) || (keyText == "." && feedsSecret(f, g, list)) {
		return secret
	}
	for _, item := range f.AllItems(list) {
		// Each item is read by itself, since a duplicate must not hide what the items are.
		keys, err := collection.OrderedKeys(cty.TupleVal([]cty.Value{item}), key)
		if err != nil || !keys.IsWhollyKnown() {
			continue
		}
		switch text := keys.AsValueSlice()[0].AsString(); {
		case slices.ContainsFunc(f.States, func(s facts.State) bool { return s.SensitiveTexts[text] }):
			return secret
		case strings.ContainsAny(text, "\r\n"):
			return severalLines
		case utf8.RuneCountInString(text) > longestKey:
			return tooLong
		}
	}
	return harmless
}

// feedsSecret reports whether a list's items reach a sensitive attribute, or are called secrets.
func feedsSecret(f *folder, g *Group, list hclsyntax.Expression) bool {
	isSensitive := func(feed facts.Feed) bool {
		return slices.ContainsFunc(f.States, func(s facts.State) bool { return s.IsSensitive(feed) })
	}
	// A list such as var.secrets holds only their names if that is what it gives its blocks.
	isCalledSecret := secretWord.MatchString(facts.ListName(list)) && !feedsName(f, g, list)
	return isCalledSecret || slices.ContainsFunc(lookupsIn(f, g, list), func(l *Lookup) bool {
		return secretWord.MatchString(l.Argument) || slices.ContainsFunc(l.Feeds, isSensitive)
	})
}

// holdsSettings reports whether a list's items say how the instances are, and not which they are.
func holdsSettings(f *folder, g *Group, list hclsyntax.Expression) bool {
	if feedsName(f, g, list) || defaultKey(f.Values, list) != "." {
		return false
	}
	isCalledSetting := settingWord.MatchString(facts.ListName(list)) ||
		slices.ContainsFunc(lookupsIn(f, g, list), func(l *Lookup) bool { return settingWord.MatchString(l.Argument) })
	if hasPlainCount(g) {
		return isNamedByNumber(g) || isCalledSetting
	}
	return isNamedByNumber(g) && isCalledSetting
}
