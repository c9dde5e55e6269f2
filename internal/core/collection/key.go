package collection

import (
	"errors"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Key is a parsed key argument: an attribute name, a path, a template or ".".
type Key struct {
	whole    reference
	template []segment // nil unless the text is a well-formed template
}

// segment is literal text, followed by a placeholder unless it is the last.
type segment struct {
	literal     string
	placeholder *reference
}

// reference is text that names a value within an item. If the item has an attribute
// of exactly that name, the text means that attribute. So text that is not a valid
// path is an error only for an item that lacks such an attribute.
type reference struct {
	exact     value.Path // the text as one attribute name
	path      value.Path
	malformed error
}

// ParseKey parses a key argument.
func ParseKey(text string) (Key, error) {
	if text == "" {
		return Key{}, problem.Newf("Empty key", "key", "key is empty. %s", keyForms)
	}
	key := Key{whole: parseReference(text)}
	if key.whole.malformed != nil && strings.ContainsAny(text, "{}") {
		key.template, key.whole.malformed = parseTemplate(text)
	}
	return key, nil
}

const keyForms = `Use an attribute name, a path such as "tags.Name", a template such as "{vpc}/{name}", or "." for the item itself`

// Paths returns every path within an item that k may read. The empty path is the item itself.
func (k Key) Paths() (paths []value.Path) {
	for _, s := range append([]segment{{placeholder: &k.whole}}, k.template...) {
		if r := s.placeholder; r != nil {
			if paths = append(paths, r.exact); r.malformed == nil && (r != &k.whole || k.template == nil) {
				paths = append(paths, r.path)
			}
		}
	}
	return paths
}

// segments returns the form that k takes for one item.
func (k Key) segments(item cty.Value) []segment {
	if k.template == nil || k.whole.names(item) {
		return []segment{{placeholder: &k.whole}}
	}
	return k.template
}

func parseReference(text string) reference {
	r := reference{exact: value.Path{{Name: text}}}
	if text == "." {
		return r
	}
	r.path, r.malformed = value.ParsePath(text)
	if r.path.HasEach() {
		r.malformed = errors.New("[*] would select several values")
	}
	return r
}

func (r *reference) text() string {
	return r.exact[0].Name
}

// names reports whether item has an attribute of exactly r's text.
func (r *reference) names(item cty.Value) bool {
	_, ok := value.Child(item, r.exact[0])
	return ok && item.IsKnown()
}

// resolve returns the path that r means for one item.
func (r *reference) resolve(item cty.Value) (value.Path, error) {
	if r.names(item) || (r.malformed != nil && !item.IsKnown()) {
		return r.exact, nil
	}
	return r.path, r.malformed
}

// parseTemplate splits text at its placeholders. Doubled braces are literal.
func parseTemplate(text string) ([]segment, error) {
	var segments []segment
	var literal strings.Builder
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			literal.WriteByte(rest[0])
			i++
		case rest[0] == '}':
			return nil, errors.New(`a "}" closes nothing`)
		case rest[0] == '{':
			end, err := closingBrace(rest)
			if err != nil {
				return nil, err
			}
			placeholder := parseReference(rest[1:end])
			segments = append(segments, segment{literal.String(), &placeholder})
			literal.Reset()
			i += end
		default:
			literal.WriteByte(rest[0])
		}
	}
	if len(segments) == 0 {
		return nil, errors.New("it has no name in braces")
	}
	return append(segments, segment{literal: literal.String()}), nil
}

// closingBrace finds the end of the placeholder that text starts with. Braces
// within ["quoted names"] don't count.
func closingBrace(text string) (int, error) {
	for i := 1; i < len(text) && text[i] != '{'; i++ {
		switch {
		case text[i] == '}' && i == 1:
			return 0, errors.New(`"{}" names nothing`)
		case text[i] == '}':
			return i, nil
		case strings.HasPrefix(text[i:], `["`):
			if quoted, err := strconv.QuotedPrefix(text[i+1:]); err == nil {
				i += len(quoted)
			}
		}
	}
	return 0, errors.New(`a "{" is never closed`)
}
