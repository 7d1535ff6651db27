package fastpath

import (
	"archive/zip"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// maxNameBytes keeps a state's long values out of Types.
const maxNameBytes = 128

var (
	configurationFile = regexp.MustCompile(`\.(tf|tofu)(\.json)?$`)
	// asciiEscape is how HCL and JSON can spell a letter of a type's name.
	asciiEscape = regexp.MustCompile(`\\(u00|U000000)[2-7][0-9A-Fa-f]`)
)

// Types has every word of some texts that could be a type's name. No block that names a type can be overlooked that way,
// whatever later engines add, and a word too many costs only the loading of one schema.
type Types map[string]bool

// Has also holds for a name of a form that Add passes over, such as that of the data source "external".
func (t Types) Has(name string) bool {
	return t[name] || !isCollected([]byte(name)) || strings.ContainsFunc(name, endsWord)
}

// Add takes in a text: code, or a state.
func (t Types) Add(text []byte) {
	text = asciiEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		letter, _ := hex.AppendDecode(nil, escape[len(escape)-2:]) // The pattern admits only hexadecimal digits.
		return letter
	})
	for word := range bytes.FieldsFuncSeq(text, endsWord) {
		if isCollected(word) && !t[string(word)] {
			t[string(word)] = true
		}
	}
}

func isCollected(word []byte) bool { return len(word) <= maxNameBytes && bytes.ContainsRune(word, '_') }

func endsWord(r rune) bool {
	letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	digit := '0' <= r && r <= '9'
	return !letter && !digit && r != '_' && r != '-'
}

// TypesOfCode reads the root module in a working folder, and every module that init has found or downloaded for it.
func TypesOfCode(workingDir string) (Types, error) {
	var manifest struct{ Modules []struct{ Dir string } }
	listed, err := os.ReadFile(filepath.Join(workingDir, ".terraform/modules/modules.json"))
	if err == nil {
		err = json.Unmarshal(listed, &manifest)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	dirs := map[string]bool{".": true}
	for _, module := range manifest.Modules {
		dirs[module.Dir] = true
	}
	types := Types{}
	for dir := range dirs {
		if !filepath.IsAbs(dir) {
			dir = workingDir + "/" + dir // Join would resolve ".." without regard to links.
		}
		if err := types.addModule(os.DirFS(dir)); err != nil {
			return nil, err
		}
	}
	if types["state_store"] {
		return nil, errors.New("a provider may hold the state")
	}
	return types, nil
}

// TypesOfPlan reads a saved plan, which holds the code of all its modules and the state.
func TypesOfPlan(file string) (Types, error) {
	plan, err := zip.OpenReader(file)
	if err != nil {
		return nil, errors.New("the saved plan is encrypted, or of an unknown form")
	}
	defer plan.Close()
	types := Types{}
	for _, member := range plan.File {
		content, err := fs.ReadFile(plan, member.Name)
		if err != nil {
			return nil, err
		}
		types.Add(content)
	}
	return types, nil
}

func (t Types) addModule(dir fs.FS) error {
	entries, err := fs.ReadDir(dir, ".")
	for _, entry := range entries {
		if entry.IsDir() || !configurationFile.MatchString(entry.Name()) {
			continue
		}
		content, err := fs.ReadFile(dir, entry.Name())
		if err != nil {
			return err
		}
		t.Add(content)
	}
	return err
}
