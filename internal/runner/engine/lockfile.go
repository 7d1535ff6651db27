package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/internal/module/tfconfig"
)

// LockFileName is the dependency lock file's name in a working folder.
const LockFileName = ".terraform.lock.hcl"

// Selection is a lock file's entry for one provider.
type Selection struct {
	Address     string   `hcl:"address,label"`
	Version     string   `hcl:"version"`
	Constraints string   `hcl:"constraints,optional"`
	Hashes      []string `hcl:"hashes,optional"`
}

// LockFile has the selections by their providers' addresses.
type LockFile map[string]Selection

// ParseLockFile reads a lock file. name is for messages.
func ParseLockFile(name string, content []byte) (LockFile, error) {
	file, err := tfconfig.Parse(name, content)
	if err != nil {
		return nil, err
	}
	var document struct {
		Providers []Selection `hcl:"provider,block"`
		// The engines pass over blocks that they keep for later use.
		Rest hcl.Body `hcl:",remain"`
	}
	if diags := gohcl.DecodeBody(file.Body, nil, &document); diags.HasErrors() {
		return nil, diags
	}
	lock := LockFile{}
	for _, selection := range document.Providers {
		if _, repeated := lock[selection.Address]; repeated {
			return nil, fmt.Errorf("%s: the provider %s is listed twice", name, selection.Address)
		}
		lock[selection.Address] = selection
	}
	return lock, nil
}

// Bytes is the file's content.
func (l LockFile) Bytes() []byte {
	file := hclwrite.NewEmptyFile()
	for _, address := range slices.Sorted(maps.Keys(l)) {
		selection := l[address]
		body := file.Body().AppendNewBlock("provider", []string{address}).Body()
		body.SetAttributeValue("version", cty.StringVal(selection.Version))
		if selection.Constraints != "" {
			body.SetAttributeValue("constraints", cty.StringVal(selection.Constraints))
		}
		var hashes []cty.Value
		for _, hash := range slices.Compact(slices.Sorted(slices.Values(selection.Hashes))) {
			hashes = append(hashes, cty.StringVal(hash))
		}
		if len(hashes) > 0 {
			body.SetAttributeValue("hashes", cty.ListVal(hashes))
		}
	}
	return file.Bytes()
}

// WithoutHashes is a copy without the chosen providers' hashes, so that the engine does not verify their packages.
func (l LockFile) WithoutHashes(chosen func(address string) bool) LockFile {
	bare := maps.Clone(l)
	for address, selection := range bare {
		if chosen(address) {
			selection.Hashes = nil
			bare[address] = selection
		}
	}
	return bare
}

// Accepts reports whether the selection vouches for a package with these hashes. One without hashes accepts any.
func (s Selection) Accepts(hashes ...string) bool {
	return len(s.Hashes) == 0 || slices.ContainsFunc(hashes, func(hash string) bool { return hash != "" && slices.Contains(s.Hashes, hash) })
}
