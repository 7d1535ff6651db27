package store

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

// InSecrets is the URL of the store in Secrets.
const InSecrets = "secrets"

// Place says where a store is, and how to reach it. Its fields are the manager's --store flags.
type Place struct {
	// URL is InSecrets or s3://BUCKET/PREFIX.
	URL      string `json:"url"`
	Region   string `json:"region,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
	RoleARN  string `json:"roleARN,omitempty"`
}

var s3URL = regexp.MustCompile(`^s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[\w=-][\w.=-]*)+$`)

// Clean checks the place, and drops white space and trailing slashes.
func (p Place) Clean() (Place, error) {
	for _, field := range []*string{&p.URL, &p.Region, &p.Endpoint, &p.RoleARN} {
		*field = strings.TrimRight(strings.TrimSpace(*field), "/")
	}
	endpoint, err := url.Parse(p.Endpoint)
	switch {
	case p.URL == InSecrets && p != Place{URL: InSecrets}:
		return Place{},
			errors.New("--store-region, --store-endpoint and --store-role-arn are for S3; remove them, or set --store=s3://BUCKET/PREFIX")
	case p.URL == InSecrets:
		return p, nil
	case !s3URL.MatchString(p.URL):
		return Place{}, fmt.Errorf("--store is %q; write secrets or s3://BUCKET/PREFIX, with a prefix of letters, digits and . _ = - /", p.URL)
	case p.Region == "":
		return Place{}, fmt.Errorf("--store=%s needs --store-region, the bucket's region", p.URL)
	case p.Endpoint != "" && (err != nil || !validEndpoint(endpoint)):
		return Place{}, errors.New("--store-endpoint must be a URL such as https://HOST, without credentials")
	case p.RoleARN != "" && !arn.IsARN(p.RoleARN):
		return Place{}, fmt.Errorf("--store-role-arn is %q; write arn:aws:iam::ACCOUNT:role/NAME", p.RoleARN)
	}
	return p, nil
}

// Flags are the flags that name the place.
func (p Place) Flags() string {
	flags := "--store=" + p.URL
	for _, flag := range [][2]string{{"region", p.Region}, {"endpoint", p.Endpoint}, {"role-arn", p.RoleARN}} {
		if flag[1] != "" {
			flags += " --store-" + flag[0] + "=" + flag[1]
		}
	}
	return flags
}

func validEndpoint(endpoint *url.URL) bool {
	return endpoint.Host != "" && endpoint.User == nil && (endpoint.Scheme == "https" || endpoint.Scheme == "http")
}
