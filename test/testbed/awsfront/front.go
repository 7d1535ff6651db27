// Package awsfront stands before an AWS emulator that accepts everything, and
// refuses what STS and IAM would refuse. It does not check request signatures:
// a caller is known by its access key id.
package awsfront

import (
	"bytes"
	"crypto/rsa"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/loam-operator/loam/test/testbed/journal"
)

// Front is the HTTP handler of the AWS endpoint.
type Front struct {
	Emulator *url.URL
	// TokenKey verifies the cluster's service account tokens.
	TokenKey *rsa.PublicKey
	Journal  *journal.Journal
	Now      func() time.Time

	sessions sync.Map // by access key id
}

// session is what an AssumeRole* call gave out.
type session struct {
	role    role
	name    string
	policy  *policy
	expires time.Time
}

func (s *session) arn() string {
	return fmt.Sprintf("arn:aws:sts::%s:assumed-role/%s/%s", s.role.account, s.role.name, s.name)
}

func (f *Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req, err := parseRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	req.Time = f.Now()
	if caller, issued := f.sessions.Load(req.accessKey); issued {
		req.caller = caller.(*session)
		req.CallerRole, req.CallerSession = req.caller.role.arn, req.caller.name
	}
	w = journal.OnStatus(w, func(status int) {
		req.Status = status
		f.Journal.AWS.Add(req.AWSCall)
	})

	granted, refused := f.judge(req)
	if refused != nil {
		req.Refusal = refused.code
		refused.write(w, req)
		return
	}
	proxy := httputil.NewSingleHostReverseProxy(f.Emulator)
	if granted != nil {
		req.form.Set("DurationSeconds", strconv.Itoa(int(granted.expires.Sub(req.Time).Seconds())))
		setForm(r, req.form)
		proxy.ModifyResponse = func(response *http.Response) error { return f.remember(response, granted) }
	}
	proxy.ServeHTTP(w, r)
}

// judge returns a refusal, or else the session that the request opens, if it opens one.
func (f *Front) judge(req *request) (*session, *refusal) {
	if status := f.Journal.AWSFault(req.AWSCall); status != 0 {
		return nil, injected(status)
	}
	switch {
	case req.Action == "AssumeRoleWithWebIdentity":
		return assumeWithToken(req, f.TokenKey)
	case req.caller == nil:
		// Keys that the front did not issue are allowed everything, so that people and tests can inspect any account.
		return nil, nil
	case !req.Time.Before(req.caller.expires):
		return nil, &refusal{http.StatusBadRequest, "ExpiredToken", "The security token included in the request is expired"}
	case req.Action == "AssumeRole":
		return assumeChained(req)
	default:
		return nil, authorize(req)
	}
}

func (f *Front) remember(response *http.Response, granted *session) error {
	if response.StatusCode != http.StatusOK {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	if err != nil {
		return err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	var answer struct {
		Chained string `xml:"AssumeRoleResult>Credentials>AccessKeyId"`
		Token   string `xml:"AssumeRoleWithWebIdentityResult>Credentials>AccessKeyId"`
	}
	if err := xml.Unmarshal(body, &answer); err != nil {
		return err
	}
	accessKey := answer.Chained + answer.Token
	if accessKey == "" {
		return fmt.Errorf("the emulator gave no access key for %s", granted.role.arn)
	}
	f.sessions.Store(accessKey, granted)
	return nil
}
