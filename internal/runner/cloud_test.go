package runner

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/protocol"
)

const (
	stateObject = "/state/app"
	lockObject  = stateObject + ".tflock"
	lockItem    = "state/app"
	digestItem  = "state/app-md5"
)

// cloud is a stand-in for one bucket and one lock table. The world's mutex guards it.
type cloud struct {
	objects map[string]string
	items   map[string]tableItem
	// denies gets "METHOD PATH", or "OPERATION LOCKID".
	denies func(call string) bool
}

type (
	tableItem map[string]tableText
	tableText struct{ S string }
)

// useLockedS3 keeps the state in S3, with both a lock file and a DynamoDB lock.
func (w *world) useLockedS3() *cloud {
	c := &cloud{objects: map[string]string{}, items: map[string]tableItem{}, denies: func(string) bool { return false }}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.change(func() {
			if _, operation, isTable := strings.Cut(r.Header.Get("X-Amz-Target"), "."); isTable {
				c.table(out, operation, body)
			} else {
				c.bucket(out, r, string(body))
			}
		})
	}))
	w.t.Cleanup(server.Close)
	w.assignment.EmbeddedState = false
	w.assignment.Module.Files[0].Content = []byte(strings.Replace(s3Backend, "    key ",
		"use_lockfile = true\ndynamodb_table = \"locks\"\nkey ", 1))
	w.assignment.AWS = &protocol.AWS{Region: "eu-west-1", Endpoint: server.URL,
		Profiles: []string{protocol.DefaultProfile, protocol.StateProfile}}
	w.repository["app/main.tf"] = `resource "terraform_data" "a" { input = "only-in-state" }`
	return c
}

func (c *cloud) bucket(out http.ResponseWriter, r *http.Request, body string) {
	fail := func(status int, code string) { http.Error(out, "<Error><Code>"+code+"</Code></Error>", status) }
	name := r.URL.Path
	object, exists := c.objects[name]
	switch {
	case c.denies(r.Method + " " + name):
		fail(http.StatusForbidden, "AccessDenied")
	case r.URL.Query().Has("list-type"):
		list := ""
		for name := range c.objects {
			if key := strings.TrimPrefix(name, "/state/"); strings.HasPrefix(key, r.URL.Query().Get("prefix")) {
				list += "<Contents><Key>" + key + "</Key></Contents>"
			}
		}
		_, _ = io.WriteString(out, "<ListBucketResult>"+list+"</ListBucketResult>")
	case r.Method == http.MethodPut && exists && r.Header.Get("If-None-Match") != "":
		fail(http.StatusPreconditionFailed, "PreconditionFailed")
	case r.Method == http.MethodPut:
		c.objects[name] = body
	case r.Method == http.MethodDelete:
		delete(c.objects, name)
	case !exists:
		fail(http.StatusNotFound, "NoSuchKey")
	default:
		http.ServeContent(out, r, "", time.Time{}, strings.NewReader(object))
	}
}

func (c *cloud) table(out http.ResponseWriter, operation string, body []byte) {
	var call struct {
		Item, Key           tableItem
		ConditionExpression string
	}
	err := json.Unmarshal(body, &call)
	id := call.Item["LockID"].S + call.Key["LockID"].S
	var answer struct {
		Item tableItem `json:",omitempty"`
	}
	switch {
	case err != nil || c.denies(operation+" "+id):
		http.Error(out, `{"__type":"AccessDeniedException"}`, http.StatusBadRequest)
		return
	case operation == "PutItem" && call.ConditionExpression != "" && c.items[id] != nil:
		http.Error(out, `{"__type":"ConditionalCheckFailedException"}`, http.StatusBadRequest)
		return
	case operation == "PutItem":
		c.items[id] = call.Item
	case operation == "DeleteItem":
		delete(c.items, id)
	default:
		answer.Item = c.items[id]
	}
	_ = json.NewEncoder(out).Encode(answer)
}

func lockInfo(id, who string) string {
	return fmt.Sprintf(`{"ID":%q,"Who":%q,"Created":%q}`, id, who, time.Now().Add(-3*time.Hour).Format(time.RFC3339))
}

func (c *cloud) lockFile(id, who string) { c.objects[lockObject] = lockInfo(id, who) }

func (c *cloud) lockTable(id, who string) {
	c.items[lockItem] = tableItem{"LockID": {lockItem}, "Info": {lockInfo(id, who)}}
}

func (c *cloud) locked() bool { return c.objects[lockObject] != "" || c.items[lockItem] != nil }

func (c *cloud) deny(prefixes ...string) {
	c.denies = func(call string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(call+"$", prefix) {
				return true
			}
		}
		return false
	}
}
