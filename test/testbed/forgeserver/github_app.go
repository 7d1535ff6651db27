package forgeserver

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	appSlug         = "automation-app"
	longestJWT      = 10 * time.Minute
	accessTokenLife = time.Hour
)

// appCredential checks an App's JWT.
func (s *Server) appCredential(token string) (credential, bool) {
	var repo *repository
	claims := jwt.MapClaims{}
	_, err := jwt.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) {
		// The issuer may be a number or a string.
		repo = s.repository(func(r *repository) bool {
			return r.App && (claims["iss"] == float64(r.app.id) || claims["iss"] == strconv.FormatInt(r.app.id, 10))
		})
		if repo == nil {
			return nil, errors.New("no such App")
		}
		return repo.app.key, nil
	}, jwt.WithValidMethods([]string{"RS256"}), jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithTimeFunc(s.Now))
	if err != nil {
		return credential{}, false
	}
	expires, _ := claims.GetExpirationTime()
	return credential{repo: repo, isApp: true}, claims["iat"] != nil && expires.Sub(s.Now()) <= longestJWT
}

type gitHubApp struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

func (r *repository) gitHubApp() gitHubApp {
	return gitHubApp{ID: r.app.id, Slug: appSlug, Name: "Automation App"}
}

func (r *repository) appPermissions() map[string]string {
	level := "write"
	if r.ReadOnly {
		level = "read"
	}
	return map[string]string{"metadata": "read", "pull_requests": level, "statuses": level}
}

func getApp(c *call) reply { return jsonReply(http.StatusOK, c.repo.gitHubApp()) }

func getInstallation(c *call) reply {
	return jsonReply(http.StatusOK, struct {
		ID          int64             `json:"id"`
		AppID       int64             `json:"app_id"`
		AppSlug     string            `json:"app_slug"`
		Permissions map[string]string `json:"permissions"`
	}{c.repo.app.installation, c.repo.app.id, appSlug, c.repo.appPermissions()})
}

func createAccessToken(c *call) reply {
	if c.number("id") != c.repo.app.installation {
		return gitHubNotFound
	}
	token, expires := "installation-"+rand.Text(), c.repo.now().Add(accessTokenLife)
	c.repo.server.grant(token, credential{repo: c.repo, expires: expires})
	return jsonReply(http.StatusCreated, struct {
		Token       string            `json:"token"`
		ExpiresAt   time.Time         `json:"expires_at"`
		Permissions map[string]string `json:"permissions"`
	}{token, expires, c.repo.appPermissions()})
}
