// Package state moves objects between the indexes of counted blocks, within the
// JSON of a state. It changes only their addresses, so every recorded dependency
// stays, and with it the order in which removed objects are destroyed.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// ErrNotPlanned means that the edit was made for another state.
var ErrNotPlanned = errors.New("the state is not the one that was planned")

// IfOutdated is the advice for when planning again doesn't cure [ErrNotPlanned]. A plan shows
// objects as today's provider spells them, and the state as the provider that last wrote it did.
const IfOutdated = `If a provider was upgraded since the last apply, first run "terraform apply -refresh-only", which brings the state up to date`

// members is a JSON object. What is not edited is passed on as it is.
type members map[string]json.RawMessage

// State is a state as "terraform state pull" prints it.
type State struct {
	Lineage string
	Serial  uint64

	members   members
	resources []resource
}

type resource struct {
	members   members
	module    address.Address
	name      string
	managed   bool
	instances []members
}

// Parse reads a state. Its errors quote nothing, since a state holds secrets.
func Parse(text []byte) (*State, error) {
	var known struct {
		Version   int
		Lineage   string
		Serial    uint64
		Resources []members
	}
	s := &State{}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, ErrNotPlanned
	}
	if json.Unmarshal(text, &known) != nil || json.Unmarshal(text, &s.members) != nil || known.Version != 4 {
		return nil, errors.New(`it is not a state of format version 4, as "terraform state pull" prints it`)
	}
	s.Lineage, s.Serial = known.Lineage, known.Serial
	for i, m := range known.Resources {
		r := resource{members: m, name: m.text("type") + "." + m.text("name"), managed: m.text("mode") == "managed"}
		err := json.Unmarshal(m["instances"], &r.instances)
		if module := m.text("module"); module != "" && err == nil {
			r.module, err = address.Parse(module)
		}
		if err != nil {
			return nil, fmt.Errorf("the state is damaged at resources[%d]", i)
		}
		s.resources = append(s.resources, r)
	}
	return s, nil
}

// text returns a member that is a string, or else nothing.
func (m members) text(name string) (text string) {
	if json.Unmarshal(m[name], &text) != nil {
		return ""
	}
	return text
}

func (r resource) path(instance members) address.Address {
	step := address.Step{Name: r.name}
	if index, err := strconv.Atoi(string(instance["index_key"])); err == nil {
		step.Key = address.Index(index)
	} else if instance["index_key"] != nil {
		step.Key = address.Name(instance.text("index_key"))
	}
	return r.module.Child(step)
}

// Addresses returns those of the objects in a state as "terraform state pull" prints it, which
// is nothing where there is no state yet.
func Addresses(text []byte) (addresses []address.Address, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	s, err := Parse(text)
	if err != nil {
		return nil, err
	}
	for _, r := range s.resources {
		for _, instance := range r.instances {
			if r.managed {
				addresses = append(addresses, r.path(instance))
			}
		}
	}
	return addresses, nil
}

// Apply returns the JSON of the state with the edit made and the serial raised.
// It changes s.
func (s *State) Apply(e Edit) ([]byte, error) {
	var objects []Object
	for _, r := range s.resources {
		for _, instance := range r.instances {
			if r.managed && instance["deposed"] == nil {
				objects = append(objects, Object{r.path(instance), instance["attributes"]})
			}
		}
	}
	if Checksum(e.Moves, objects) != e.Checksum || (e.Lineage != "" && (e.Lineage != s.Lineage || e.Serial != s.Serial)) {
		return nil, ErrNotPlanned
	}

	indexes := make(map[string]int, len(e.Moves))
	for _, move := range e.Moves {
		indexes[move.From.String()] = move.To
	}
	occupied := map[string]bool{}
	resources := make([]members, len(s.resources))
	for i, r := range s.resources {
		if err := r.move(indexes, occupied); err != nil {
			return nil, err
		}
		resources[i] = r.members
	}
	var err error
	if s.members["resources"], err = json.Marshal(resources); err != nil {
		return nil, err
	}
	s.members["serial"] = strconv.AppendUint(nil, s.Serial+1, 10)
	return json.Marshal(s.members)
}

// move gives the resource's module and its instances their new indexes.
func (r resource) move(indexes map[string]int, occupied map[string]bool) (err error) {
	moved := append(address.Address{}, r.module...)
	for i := range r.module {
		if index, ok := indexes[r.module[:i+1].String()]; ok {
			moved[i].Key = address.Index(index)
			if r.members["module"], err = json.Marshal(moved.String()); err != nil {
				return err
			}
		}
	}
	for _, instance := range r.instances {
		if index, ok := indexes[r.path(instance).String()]; ok && r.managed {
			instance["index_key"] = strconv.AppendInt(nil, int64(index), 10)
		}
		path := resource{module: moved, name: r.name}.path(instance).String()
		place := fmt.Sprint(path, r.managed, instance.text("deposed"))
		if occupied[place] {
			return fmt.Errorf("two objects would be at %s", path)
		}
		occupied[place] = true
	}
	r.members["instances"], err = json.Marshal(r.instances)
	return err
}
