package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	followEvery = time.Second
	maxFile     = 1 << 20
)

// Files is a certificate of the operator's own, which is shown whatever name a client asks for.
type Files struct {
	chainFile, keyFile string
	log                *slog.Logger
	// chain and key are the content that current was made from.
	chain, key []byte
	current    atomic.Pointer[tls.Certificate]
}

// OpenFiles reads a chain and its private key, both PEM. They may be one file.
func OpenFiles(chainFile, keyFile string, log *slog.Logger) (*Files, error) {
	f := &Files{chainFile: chainFile, keyFile: keyFile, log: log}
	_, err := f.read()
	return f, err
}

// Leaf returns the certificate that is in use.
func (f *Files) Leaf() *x509.Certificate { return f.current.Load().Leaf }

// Config implements Source.
func (f *Files) Config(func(string) string) *tls.Config {
	return newConfig(func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.current.Load(), nil })
}

// Follow implements Source. The two files are not replaced at one instant, so the old pair stays until the new one fits.
func (f *Files) Follow(ctx context.Context) {
	complaint := ""
	for retry.Sleep(ctx, followEvery) {
		changed, err := f.read()
		switch {
		case err == nil:
			complaint = ""
		case err.Error() != complaint:
			complaint = err.Error()
			f.log.Warn("the certificate's files cannot be used, so the earlier certificate stays", "error", err)
		}
		if changed {
			f.log.Info("took up a renewed certificate", "expires", f.Leaf().NotAfter)
		}
	}
}

func (f *Files) read() (changed bool, err error) {
	chain, err := readPEM(f.chainFile)
	if err != nil {
		return false, err
	}
	key, err := readPEM(f.keyFile)
	if err != nil || f.chain != nil && bytes.Equal(chain, f.chain) && bytes.Equal(key, f.key) {
		return false, err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return false, fmt.Errorf("%s and %s are not a PEM certificate and its key, with no password: %w", f.chainFile, f.keyFile, err)
	}
	f.chain, f.key = chain, key
	f.current.Store(&pair)
	return true, nil
}

func readPEM(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if len(content) > maxFile {
		return nil, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	// An editor on Windows puts this mark first, which would hide the first block.
	return bytes.TrimPrefix(content, []byte("\uFEFF")), err
}
