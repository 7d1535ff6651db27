package statecmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/chunked"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/bom"
)

func (c commands) push() *cobra.Command {
	command := &cobra.Command{
		Use:   "push NAME FILE",
		Short: "Replace the state with a file of the same lineage and a higher serial; - is standard input",
		Args:  cobra.ExactArgs(2),
	}
	c.changing(command, func(args []string) (change, error) {
		if args[0] == "-" {
			return pushOf(c.In, "standard input")
		}
		file, err := os.Open(args[0])
		if err != nil {
			return change{}, err
		}
		defer file.Close()
		return pushOf(file, args[0])
	})
	command.ValidArgsFunction = func(command *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return c.CompleteWorkspace(command, args, prefix)
	}
	return command
}

func pushOf(source io.Reader, name string) (change, error) {
	document, err := io.ReadAll(io.LimitReader(source, protocol.MaxArtifactBytes+1))
	if err != nil {
		return change{}, err
	}
	if bytes.HasPrefix(document, []byte("\xff\xfe")) {
		return change{}, fmt.Errorf("%s is in UTF-16, as PowerShell's > writes it; save it as UTF-8", name)
	}
	document = bom.Decode(document)
	packed, err := chunked.Pack(document)
	if err != nil {
		return change{}, err
	}
	var header struct {
		Lineage string
		Serial  int64
	}
	if json.Unmarshal(document, &header) != nil || header.Lineage == "" {
		return change{}, fmt.Errorf("%s is not a state file, which is JSON with a lineage and a serial; start from `loam state pull`", name)
	}
	return change{
		question: fmt.Sprintf("Replace the state with serial %d, from %s?", header.Serial, name),
		spec:     v1alpha1.RunSpec{Operation: v1alpha1.OperationPushState},
		upload:   packed,
	}, nil
}

// upload puts a packed state into Secrets. remove deletes them, and is to be called after an error too.
func (c commands) upload(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, packed []byte,
) (sent *v1alpha1.ChunkedData, remove func(), err error) {
	var made []*corev1.Secret
	cluster, err := c.Client()
	remove = func() {
		ctx, cancel := cleanupContext(ctx)
		defer cancel()
		for _, secret := range made {
			if err := client.IgnoreNotFound(cluster.Delete(ctx, secret)); err != nil {
				c.Note("Secret %s still holds a part of the state, so delete it: %v", secret.Name, c.Explain(err))
			}
		}
	}
	if err != nil {
		return nil, remove, err
	}
	sent, err = chunked.Split(ws.Name+"-push-"+rand.String(5), packed, func(name string, part []byte) error {
		secret := &corev1.Secret{
			ObjectMeta: kube.ChildOf(ws, name),
			Type:       chunked.SecretType,
			Immutable:  new(true),
			Data:       map[string][]byte{chunked.Key: part},
		}
		err := cluster.Create(ctx, secret)
		if err == nil || ctx.Err() != nil {
			made = append(made, secret)
		}
		return err
	})
	return sent, remove, err
}
