// Package outputs publishes a run's outputs in a Secret and in the workspace's status.
package outputs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	maxStatusBytes = 32 << 10
	maxNamed       = 20
)

// Shares are the outputs, shared out between the Secret and status.
type Shares struct {
	Secret map[string][]byte
	Status v1alpha1.Values
	// TooLarge, InvalidKeys and SecretOnly name the first outputs that were left out.
	TooLarge    []string
	InvalidKeys []string
	SecretOnly  []string
}

// Split shares out the outputs. The smallest go first, so that one large output crowds out no other.
func Split(outputs []protocol.Output, sensitive []string) Shares {
	shares := Shares{Secret: map[string][]byte{}, Status: v1alpha1.Values{}}
	secretRoom, statusRoom := protocol.MaxOutputBytes, maxStatusBytes
	for _, output := range slices.SortedFunc(slices.Values(outputs), bySize) {
		data := secretForm(output.Value)
		switch {
		case invalidKey(output.Name):
			shares.InvalidKeys = appendName(shares.InvalidKeys, output)
		case output.TooLarge || len(output.Name)+len(data) > secretRoom:
			shares.TooLarge = appendName(shares.TooLarge, output)
			continue
		default:
			shares.Secret[output.Name] = data
			secretRoom -= len(output.Name) + len(data)
		}

		size := len(output.Name) + len(output.Value)
		switch {
		case output.TooLarge || output.Sensitive || slices.Contains(sensitive, output.Name):
		case size <= statusRoom && survivesStatus(output.Value):
			shares.Status[output.Name] = apiextensionsv1.JSON{Raw: output.Value}
			statusRoom -= size
		case !invalidKey(output.Name):
			shares.SecretOnly = appendName(shares.SecretOnly, output)
		}
	}
	return shares
}

func bySize(a, b protocol.Output) int {
	return cmp.Or(cmp.Compare(len(a.Value), len(b.Value)), cmp.Compare(a.Name, b.Name))
}

func appendName(names []string, output protocol.Output) []string {
	if len(names) == maxNamed {
		return names
	}
	return append(names, strings.ToValidUTF8(output.Name[:min(len(output.Name), validation.DNS1123SubdomainMaxLength)], ""))
}

func invalidKey(name string) bool { return len(validation.IsConfigMapKey(name)) > 0 }

func secretForm(value json.RawMessage) []byte {
	var text string
	if bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &text) == nil {
		return []byte(text)
	}
	return value
}

// survivesStatus reports whether the API server, which keeps numbers as int64 or float64, would keep every digit.
func survivesStatus(value json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return json.Valid(value)
		}
		if number, ok := token.(json.Number); ok && !fitsMachine(number) {
			return false
		}
	}
}

func fitsMachine(number json.Number) bool {
	if _, err := number.Int64(); err == nil {
		return true
	}
	rounded, err := number.Float64()
	if err != nil {
		return false
	}
	written, ok := new(big.Rat).SetString(number.String())
	kept, _ := new(big.Rat).SetString(strconv.FormatFloat(rounded, 'g', -1, 64))
	return ok && written.Cmp(kept) == 0
}
