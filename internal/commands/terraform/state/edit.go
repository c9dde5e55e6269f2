package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Move gives a counted resource or module instance another index.
type Move struct {
	From address.Address
	To   int
}

// Edit is moves that happen all at once, and the state that they are meant for.
type Edit struct {
	Moves []Move
	// Checksum is that of the objects in the blocks that move.
	Checksum string
	// Lineage and Serial name the very state. A plan alone doesn't tell them, and
	// Lineage is then empty.
	Lineage string
	Serial  uint64
}

// Object is a managed object in state.
type Object struct {
	Path       address.Address
	Attributes json.RawMessage
}

// Checksum hashes the address and the top-level strings of each object that is in
// a counted block with a move. A plan and a state spell those alike, and ids and
// names are among them.
func Checksum(moves []Move, objects []Object) string {
	lists := map[string]bool{}
	for _, move := range moves {
		lists[withoutLastKey(move.From)] = true
	}
	var lines []string
	for _, object := range objects {
		for i := range object.Path {
			if !lists[withoutLastKey(object.Path[:i+1])] {
				continue
			}
			lines = append(lines, object.Path.String())
			var attributes members
			// An object whose attributes can't be read counts by its address.
			_ = json.Unmarshal(object.Attributes, &attributes)
			for name := range attributes {
				if text := attributes.unwrappedText(name); text != "" {
					lines = append(lines, fmt.Sprintf("%s %q %q", object.Path, name, text))
				}
			}
			break
		}
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:])
}

// unwrappedText is [members.text], but sees through the object in which a state
// wraps the value of an attribute whose type is dynamic.
func (m members) unwrappedText(name string) string {
	var wrapper members
	if strings.HasPrefix(string(m[name]), "{") && json.Unmarshal(m[name], &wrapper) == nil && len(wrapper) == 2 && wrapper["type"] != nil {
		return wrapper.unwrappedText("value")
	}
	return m.text(name)
}

func withoutLastKey(path address.Address) string {
	return path.WithKey(address.Key{}).String()
}

// formatLine starts an edit's text. Users keep scripts, so another format needs another number.
const formatLine = "format 1"

// String spells the edit for people to read, and for [ParseEdit].
func (e Edit) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\nchecksum %s\n", formatLine, e.Checksum)
	if e.Lineage != "" {
		fmt.Fprintf(&b, "state %d %q\n", e.Serial, e.Lineage)
	}
	for _, move := range e.Moves {
		fmt.Fprintf(&b, "move %s to [%d]\n", move.From, move.To)
	}
	return b.String()
}

// ParseEdit reads what [Edit.String] wrote.
func ParseEdit(text string) (e Edit, err error) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if lines[0] != formatLine {
		return e, errors.New("the moves are not in a format that this release knows. Run realign again")
	}
	for _, line := range lines[1:] {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "checksum":
			e.Checksum = rest
		case "state":
			_, err = fmt.Sscanf(rest, "%d %q", &e.Serial, &e.Lineage)
		case "move":
			var move Move
			move, err = parseMove(rest)
			e.Moves = append(e.Moves, move)
		default:
			err = errors.New("it starts with an unknown word")
		}
		if err != nil {
			return e, fmt.Errorf("can't read the line %q: %w", line, err)
		}
	}
	return e, nil
}

func parseMove(text string) (Move, error) {
	const word = " to ["
	at := strings.LastIndex(text, word)
	if at < 0 {
		return Move{}, errors.New("it names no new index")
	}
	from, err := address.Parse(text[:at])
	if err != nil {
		return Move{}, err
	}
	to, err := strconv.ParseUint(strings.TrimSuffix(text[at+len(word):], "]"), 10, 31)
	if err != nil || from.Last().Key.Kind != address.Counted {
		return Move{}, errors.New("it is not a move from one index to another")
	}
	return Move{from, int(to)}, nil
}
