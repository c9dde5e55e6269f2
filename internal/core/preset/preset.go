// Package preset describes, as data, the resource types whose whole objects can
// be fingerprinted and pinned. Fingerprints, pins and the check command read it.
//
// A preset lists what is not content. Everything else counts, so an attribute
// that a provider adds later can't cause a missed update. Users store
// fingerprints, and so a change to a preset can move their pins.
package preset

import "slices"

// Preset says how to read the objects of one resource type. Paths are written as
// in the ignore option, such as "vpc_config[*].vpc_id".
type Preset struct {
	// Name is the resource type, which is also the name that users give.
	Name string
	// Noun is what messages call one object.
	Noun string
	// Version is the attribute that holds the object's newest version.
	Version string
	// Signature is an attribute by which an object of this type is recognised.
	Signature string
	// Publish, if set, is an attribute that must be true for versions to be made.
	Publish string

	// Unversioned lists the paths that are not content, and for whose change
	// alone AWS makes no new version. Results that AWS computes are among them.
	Unversioned []string
	// Versioned lists the paths that are not content, although AWS makes a new
	// version when they change. They cause the needless versions that pins skip.
	Versioned []string

	// PresenceBlocks lists the blocks that change what runs even when all they
	// set is 0 or false. Any other block like that counts as absent.
	PresenceBlocks []string
	// Upload, if set, says how to tell that the plan shows outdated content.
	Upload *Upload
}

// Upload describes a type whose provider plans an upload of code, but leaves the
// old code's checksum in the plan.
type Upload struct {
	// Signal is an attribute that is unknown while an upload is planned.
	Signal string
	// Outdated is the attribute that holds the old code's checksum until the upload is done.
	Outdated string
	// File names a local file of code, and Checksum is where the user gives its checksum.
	File, Checksum string
}

// NotContent returns the paths that have no effect on what a version runs.
func (p *Preset) NotContent() []string {
	return slices.Concat(p.Unversioned, p.Versioned)
}

// All returns every preset.
func All() []*Preset {
	return []*Preset{LaunchTemplate, LambdaFunction}
}

// Named returns the preset of a resource type, or nil if it has none.
func Named(name string) *Preset {
	for _, p := range All() {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Names returns the name of every preset.
func Names() (names []string) {
	for _, p := range All() {
		names = append(names, p.Name)
	}
	return names
}
