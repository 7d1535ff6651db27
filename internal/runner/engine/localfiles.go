package engine

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"
)

// LocalFile is a file that a module wrote to the disk of the pod that applied it.
type LocalFile struct {
	// Name and Source are as the module gave them: absolute, or relative to the working folder.
	Name string
	// Source is the file that it is a copy of. Without one, it holds Content.
	Source  string
	Content []byte
}

// isLocalFile takes the provider as a plan names it, or as a state does.
func isLocalFile(provider, resourceType string) bool {
	provider, _, _ = strings.Cut(provider, `"]`)
	local := strings.HasSuffix(provider, "/hashicorp/local") || strings.HasSuffix(provider, "/opentofu/local")
	return local && (resourceType == "local_file" || resourceType == "local_sensitive_file")
}

// LocalFiles are the state's local_file and local_sensitive_file resources.
func (s *State) LocalFiles() []LocalFile {
	var files []LocalFile
	for _, resource := range s.stored.Resources {
		if resource.Mode != "managed" || !isLocalFile(resource.Provider, resource.Type) {
			continue
		}
		for _, instance := range resource.Instances {
			if file, err := parseLocalFile(instance.Attributes); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

func parseLocalFile(attributes json.RawMessage) (LocalFile, error) {
	var stored struct {
		Filename  string `json:"filename"`
		Source    string `json:"source"`
		Content   string `json:"content"`
		Sensitive string `json:"sensitive_content"`
		Encoded   string `json:"content_base64"`
	}
	err := json.Unmarshal(attributes, &stored)
	file := LocalFile{Name: stored.Filename, Source: stored.Source, Content: []byte(cmp.Or(stored.Content, stored.Sensitive))}
	if stored.Encoded != "" {
		file.Content, err = base64.StdEncoding.DecodeString(stored.Encoded)
	}
	return file, err
}
