package oidc

import "testing"

func TestAnIssuerMustBeOutOfReachOfTheNetwork(t *testing.T) {
	for issuer, good := range map[string]bool{
		"https://login.example.com/realms/a": true, "http://127.0.0.1:9000": true, "http://localhost:9000": true, "http://[::1]": true,
		"http://login.example.com": false, "login.example.com": false, "https://": false, "": false,
	} {
		if _, err := New(Settings{Issuer: issuer, ClientID: "hoptrail"}, ""); (err == nil) != good {
			t.Errorf("%q: got %v", issuer, err)
		}
	}
	if _, err := New(Settings{Issuer: "https://login.example.com"}, ""); err == nil {
		t.Error("an issuer was taken without a client id")
	}
}
