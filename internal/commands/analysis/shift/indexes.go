package shift

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Indexes is the user's own account of the edit to one list.
type Indexes struct {
	// List is a resource or a module call, without a key of its own.
	List address.Address
	// Old has, for each new index in turn, the old index or [New].
	Old []int
}

// New stands for an item that had no index before.
const New = -1

// ParseIndexes reads a text such as "aws_instance.web=0,2,new".
func ParseIndexes(text string) (Indexes, error) {
	at := strings.LastIndex(text, "=")
	if at < 0 {
		return Indexes{}, fmt.Errorf("--indexes %s has no \"=\". Write it as in aws_instance.web=0,2,new", text)
	}
	list, err := address.Parse(text[:at])
	if err != nil {
		return Indexes{}, fmt.Errorf("--indexes: %w. Write it as in aws_instance.web=0,2,new", err)
	}
	indexes, seen := Indexes{List: list}, map[uint64]bool{}
	for entry := range strings.SplitSeq(text[at+1:], ",") {
		entry = strings.TrimSpace(entry)
		switch old, err := strconv.ParseUint(entry, 10, 31); {
		case entry == "new":
			indexes.Old = append(indexes.Old, New)
		case err != nil:
			return Indexes{}, fmt.Errorf("--indexes for %s has the entry %q. Each entry is an old index, or the word new", list, entry)
		case seen[old]:
			return Indexes{}, fmt.Errorf("--indexes for %s has the index %d twice. An object can go to only one place, so write new for the other", list, old)
		default:
			indexes.Old, seen[old] = append(indexes.Old, int(old)), true
		}
	}
	return indexes, nil
}

// String spells what [ParseIndexes] reads.
func (ix Indexes) String() string {
	entries := make([]string, len(ix.Old))
	for i, old := range ix.Old {
		entries[i] = strconv.Itoa(old)
		if old == New {
			entries[i] = "new"
		}
	}
	return ix.List.String() + "=" + strings.Join(entries, ",")
}

// MovesNothing reports whether every old index that is named stays as it is.
func (ix Indexes) MovesNothing() bool {
	for place, old := range ix.Old {
		if old != New && old != place {
			return false
		}
	}
	return true
}

// state places a list as the user says.
func (ls lists) state(ix Indexes) error {
	at := slices.IndexFunc(ls.all, func(l *list) bool { return slices.Equal(l.path, ix.List) })
	if at < 0 {
		return ls.unknownList(ix.List)
	}
	l, placement := ls.all[at], map[int]int{}
	if l.given {
		return fmt.Errorf("--indexes is given twice for %s. Leave one out", l)
	} else if len(ix.Old) != l.next {
		return fmt.Errorf("--indexes for %s has the wrong number of entries: %d, for a count that is now %d. Give one for each new index", l, len(ix.Old), l.next)
	}
	for place, old := range ix.Old {
		switch {
		case old == New:
		case len(l.isOld) == 0:
			return fmt.Errorf("--indexes names %s, which has no old objects. If the block was renamed, nothing shows from which. "+
				"Apply the rename first, with a moved block and the list as it was", l)
		case !l.isOld[old]:
			return fmt.Errorf("--indexes for %s has the index %d, at which the state has no object. Write new for an item that has none", l, old)
		default:
			placement[old] = place
		}
	}
	if l.keyed && l.movesBy(placement) {
		return fmt.Errorf("--indexes can't move the objects of %s, because it has for_each. Key it by name, and run the moved command", l)
	}
	l.placement, l.given, l.stated = placement, true, true
	return nil
}

func (ls lists) unknownList(path address.Address) error {
	names := make([]string, len(ls.all))
	for i, l := range ls.all {
		names[i] = l.String()
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return fmt.Errorf("--indexes names %s, which is no resource or module call with a count, both before and after the edit. The plan has: %s", path, problem.Join(names, problem.Shown))
}

// suggestion returns the likeliest account of the edit, for the user to correct.
func (l *list) suggestion() Indexes {
	guess := l.guess
	if guess == nil {
		guess, _, _ = l.takenPlaces()
	}
	ix := Indexes{l.path, slices.Repeat([]int{New}, l.next)}
	for old, place := range guess {
		ix.Old[place] = old
	}
	for i := range ix.Old {
		if _, leaves := guess[i]; ix.Old[i] == New && l.isOld[i] && !leaves && l.guess == nil {
			ix.Old[i] = i
		}
	}
	return ix
}
