package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/testbed/control"
)

// The testbed keeps a ledger of marks, which provisioners post. These are a mark's events.
const (
	MarkCreated   = "created"
	MarkDestroyed = "destroyed"
	MarkBusy      = "busy"
)

// MarkCommand is a shell command that writes to the testbed's ledger. The image has bash, but no curl.
func (w *World) MarkCommand(name, event, resource string) string {
	return fmt.Sprintf(`bash -c 'exec 3<>/dev/tcp/%s; `+
		`echo -en "POST %s?workspace=%s/%s&pod=$POD_NAME&event=%s&resource=%s HTTP/1.0\r\n\r\n" >&3; grep -q " 200 " <&3'`,
		strings.Replace(w.HostOf(Testbed.URL), ":", "/", 1), control.MarksPath, w.Namespace, name, event, resource)
}

// MarkedResource is the resource terraform_data.thing of the workspace name, whose creation and destruction the ledger sees.
// A second resource tells of the creation: an interrupted provisioner taints its resource, which is then destroyed without provisioners.
func (w *World) MarkedResource(name, trigger string) string {
	return fmt.Sprintf(`resource "terraform_data" "thing" {
  triggers_replace = %s
  provisioner "local-exec" {
    when    = destroy
    command = <<SCRIPT
%s
SCRIPT
  }
}
resource "terraform_data" "witness" {
  triggers_replace = terraform_data.thing.id
  provisioner "local-exec" {
    command = <<SCRIPT
%s
SCRIPT
  }
}
`, trigger, w.MarkCommand(name, MarkDestroyed, "${self.id}"), w.MarkCommand(name, MarkCreated, "${terraform_data.thing.id}"))
}

func (ws *Workspace) Marks() []control.Mark {
	ws.T.Helper()
	marks, err := Testbed.Marks(ws.Ctx)
	ws.Must(err)
	return slices.DeleteFunc(marks, func(mark control.Mark) bool { return mark.Workspace != ws.Key() })
}

// ExistingResources are the marks of creation of the resources that were not destroyed.
func ExistingResources(marks []control.Mark) []control.Mark {
	created := map[string]control.Mark{}
	for _, mark := range marks {
		if _, known := created[mark.Resource]; mark.Event == MarkCreated && !known {
			created[mark.Resource] = mark
		} else if mark.Event == MarkDestroyed {
			delete(created, mark.Resource)
		}
	}
	return slices.Collect(maps.Values(created))
}

func (ws *Workspace) ExpectResourceKept() {
	ws.T.Helper()
	ws.Expect(ws.Marks()).To(HaveExactElements(HaveField("Event", MarkCreated)), ws.Name)
}

func (ws *Workspace) ExpectResourceDestroyed() {
	ws.T.Helper()
	ws.Expect(ws.Marks()).To(HaveExactElements(HaveField("Event", MarkCreated), HaveField("Event", MarkDestroyed)), ws.Name)
}
