// Package oidc asks an OpenID Connect provider who someone is, by the authorization code flow with PKCE.
package oidc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/hoptrail/hoptrail/internal/account"
)

const requestTimeout = 10 * time.Second

// Settings name the provider, and Hoptrail as its client.
type Settings struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	// Name is what the sign-in button calls the provider.
	Name string
}

// Provider implements account.Provider. It first calls the provider when someone signs in, so one that is down holds
// up no start.
type Provider struct {
	settings Settings
	callback string
	client   *http.Client
	known    atomic.Pointer[discovered]
}

type discovered struct {
	*oidc.Provider
	oauth *oauth2.Config
}

// New returns a provider that sends people back to the callback address.
func New(s Settings, callback string) (*Provider, error) {
	if s.Issuer == "" || s.ClientID == "" {
		return nil, errors.New("single sign-on needs both --oidc-issuer and --oidc-client-id")
	}
	issuer, err := url.Parse(s.Issuer)
	if err != nil || issuer.Host == "" || !protected(issuer) {
		return nil, fmt.Errorf("--oidc-issuer %q is not an HTTPS address such as https://login.example.com; plain HTTP works only on loopback", s.Issuer)
	}
	return &Provider{settings: s, callback: callback, client: &http.Client{Timeout: requestTimeout}}, nil
}

// protected reports whether nobody on the way to an address could swap the provider's keys.
func protected(u *url.URL) bool {
	addr, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (addr.IsLoopback() || u.Hostname() == "localhost")
}

// Issuer implements account.Provider.
func (p *Provider) Issuer() string { return p.settings.Issuer }

// Name implements account.Provider.
func (p *Provider) Name() string { return p.settings.Name }

func (p *Provider) discover(ctx context.Context) (*discovered, error) {
	if known := p.known.Load(); known != nil {
		return known, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.settings.Issuer)
	if err != nil {
		return nil, fmt.Errorf("read the provider's configuration: %w", err)
	}
	known := &discovered{provider, &oauth2.Config{
		ClientID: p.settings.ClientID, ClientSecret: p.settings.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: p.callback, Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}}
	// The dashboard sends the browser there, so it must be no script.
	if page, err := url.Parse(known.oauth.Endpoint.AuthURL); err != nil || !protected(page) {
		return nil, fmt.Errorf("the provider's sign-in page %q is not an HTTPS address", known.oauth.Endpoint.AuthURL)
	}
	p.known.Store(known)
	return known, nil
}

// SignInURL implements account.Provider.
func (p *Provider) SignInURL(ctx context.Context, c account.Challenge) (string, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return provider.oauth.AuthCodeURL(c.State, oidc.Nonce(c.Nonce), oauth2.S256ChallengeOption(c.Verifier)), nil
}

// claims are those of an ID token that the library leaves to its caller.
type claims struct {
	Email string `json:"email"`
	// Some providers write the truth as text.
	Verified any    `json:"email_verified"`
	Name     string `json:"name"`
	Party    string `json:"azp"`
}

// Identify implements account.Provider.
func (p *Provider) Identify(ctx context.Context, code string, c account.Challenge) (account.Identity, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return account.Identity{}, fmt.Errorf("%w: %w", account.ErrProviderDown, err)
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := provider.oauth.Exchange(ctx, code, oauth2.VerifierOption(c.Verifier))
	if outage(err) {
		return account.Identity{}, fmt.Errorf("%w: %w", account.ErrProviderDown, err)
	}
	if err != nil {
		return account.Identity{}, fmt.Errorf("exchange the code: %w", err)
	}
	subject, said, err := p.verify(ctx, provider, tokens, c.Nonce)
	if err != nil {
		return account.Identity{}, err
	}
	// A provider may keep the address out of the token, and give it only to those who ask.
	if (said.Email == "" || said.Verified == nil) && provider.UserInfoEndpoint() != "" {
		asked, err := userInfo(ctx, provider, tokens, subject)
		if err != nil && said.Email == "" {
			return account.Identity{}, err
		}
		if err == nil && asked.Email != "" {
			said = asked
		}
	}
	return account.Identity{
		Issuer: p.settings.Issuer, Subject: subject, Name: said.Name, Email: said.Email, Verified: said.Verified == true || said.Verified == "true",
	}, nil
}

// outage tells a provider that is down, or the proxy before it, from one that refuses.
func outage(err error) bool {
	_, unreached := errors.AsType[net.Error](err)
	answer, answered := errors.AsType[*oauth2.RetrieveError](err)
	return unreached || answered && answer.Response.StatusCode >= http.StatusInternalServerError
}

func (p *Provider) verify(ctx context.Context, provider *discovered, tokens *oauth2.Token, nonce string) (subject string, said claims, err error) {
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.settings.ClientID}).Verify(ctx, raw)
	if err != nil {
		return "", said, fmt.Errorf("check the ID token: %w", err)
	}
	if err := token.Claims(&said); err != nil {
		return "", said, fmt.Errorf("read the ID token: %w", err)
	}
	if token.Nonce != nonce {
		return "", said, errors.New("the ID token has the nonce of another sign-in")
	}
	if (said.Party != "" || len(token.Audience) > 1) && said.Party != p.settings.ClientID {
		return "", said, fmt.Errorf("the ID token was made for the client %q", said.Party)
	}
	return token.Subject, said, nil
}

func userInfo(ctx context.Context, provider *discovered, tokens *oauth2.Token, subject string) (said claims, err error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return said, fmt.Errorf("ask for the user's address: %w", err)
	}
	if info.Subject != subject {
		return said, errors.New("the provider described another user than its ID token names")
	}
	err = info.Claims(&said)
	return said, err
}
