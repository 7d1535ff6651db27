package awsfront

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

// request is an AWS call as IAM sees it.
type request struct {
	control.AWSCall
	accessKey string
	region    string
	// caller is nil unless the front issued accessKey.
	caller *session
	// form holds the parameters of the query protocol.
	form  url.Values
	json  bool
	table string
}

var credentialScope = regexp.MustCompile(`([^/= ]+)/\d{8}/([^/]*)/([^/]+)/aws4_request`)

func parseRequest(r *http.Request) (*request, error) {
	// Only the exchange of a web identity token goes unsigned.
	req := &request{AWSCall: control.AWSCall{Service: "sts", Method: r.Method}}
	signature := cmp.Or(r.Header.Get("Authorization"), r.URL.Query().Get("X-Amz-Credential"))
	if scope := credentialScope.FindStringSubmatch(signature); scope != nil {
		req.accessKey, req.region, req.Service = scope[1], scope[2], scope[3]
	}
	switch {
	case strings.HasPrefix(r.URL.Path, "/v20180820/"):
		req.Service = "s3control" // it signs as s3
	case req.Service == "s3":
		req.Bucket, req.Key, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		req.Action = s3Action(r.Method, req.Bucket, req.Key, r.URL.Query())
	case r.Header.Get("X-Amz-Target") != "":
		return req, req.parseJSON(r)
	default:
		return req, req.parseForm(r)
	}
	return req, nil
}

func (req *request) parseJSON(r *http.Request) error {
	target := r.Header.Get("X-Amz-Target")
	req.json = true
	req.Action = target[strings.LastIndex(target, ".")+1:]
	if req.Service != "dynamodb" {
		return nil
	}
	body, err := peekBody(r)
	if err != nil {
		return err
	}
	var input struct{ TableName string }
	err = json.Unmarshal(body, &input)
	req.table = input.TableName
	return err
}

func (req *request) parseForm(r *http.Request) error {
	req.form = r.URL.Query()
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		body, err := peekBody(r)
		if err != nil {
			return err
		}
		if req.form, err = url.ParseQuery(r.URL.RawQuery + "&" + string(body)); err != nil {
			return err
		}
	}
	req.Action = req.form.Get("Action")
	if req.Service != "sts" || !strings.HasPrefix(req.Action, "AssumeRole") {
		return nil
	}
	req.TargetRole, req.SessionName = req.form.Get("RoleArn"), req.form.Get("RoleSessionName")
	req.ExternalID, req.Policy = req.form.Get("ExternalId"), req.form.Get("Policy")
	seconds, err := strconv.Atoi(cmp.Or(req.form.Get("DurationSeconds"), "3600"))
	req.Duration = time.Duration(seconds) * time.Second
	return err
}

// resource is the ARN that a session policy has to allow.
func (req *request) resource() string {
	switch {
	case req.Bucket != "" && req.Key != "":
		return "arn:aws:s3:::" + req.Bucket + "/" + req.Key
	case req.Bucket != "":
		return "arn:aws:s3:::" + req.Bucket
	case req.table != "":
		return fmt.Sprintf("arn:aws:dynamodb:%s:%s:table/%s", req.region, req.caller.role.account, req.table)
	default:
		return "*"
	}
}

func peekBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body, err
}

// setForm rewrites r so that it carries exactly form, and is answered without compression.
func setForm(r *http.Request, form url.Values) {
	body := form.Encode()
	r.Method, r.URL.RawQuery = http.MethodPost, ""
	r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Del("Accept-Encoding")
}
