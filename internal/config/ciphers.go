package config

import (
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// These settings exist to forbid things. So where Go cannot forbid exactly what one says, that is
// an error, and never a quiet approximation.

// restrict applies the settings for versions and ciphers.
func (t *TLS) restrict(c *tls.Config) (err error) {
	if c.MinVersion, c.MaxVersion, err = versionRange(t.Protocols); err != nil {
		return fmt.Errorf("tls-protocols: %w", err)
	}
	if t.Ciphers != "" && c.MinVersion < tls.VersionTLS13 {
		if c.CipherSuites, err = chooseCiphers(t.Ciphers); err != nil {
			return fmt.Errorf("tls-ciphers: %w", err)
		}
	}
	if t.CipherSuites == "" || c.MaxVersion < tls.VersionTLS13 {
		return nil
	}
	for _, id := range []uint16{tls.TLS_AES_128_GCM_SHA256, tls.TLS_AES_256_GCM_SHA384, tls.TLS_CHACHA20_POLY1305_SHA256} {
		if name := tls.CipherSuiteName(id); !slices.Contains(cipherWords(t.CipherSuites), name) {
			return fmt.Errorf("tls-ciphersuites: %s cannot be turned off, unless tls-protocols leaves out TLSv1.3", name)
		}
	}
	return nil
}

func versionRange(text string) (lowest, highest uint16, err error) {
	var versions []uint16
	for word := range strings.FieldsSeq(text) {
		i := slices.Index([]string{"tlsv1", "tlsv1.1", "tlsv1.2", "tlsv1.3"}, strings.ToLower(word))
		if i < 0 {
			return 0, 0, fmt.Errorf("%q is not TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3", word)
		}
		versions = append(versions, tls.VersionTLS10+uint16(i))
	}
	if versions == nil {
		return tls.VersionTLS12, tls.VersionTLS13, nil
	}
	lowest, highest = slices.Min(versions), slices.Max(versions)
	for version := lowest; version < highest; version++ {
		if !slices.Contains(versions, version) {
			return 0, 0, fmt.Errorf("%s cannot be left out between two others", tls.VersionName(version))
		}
	}
	return lowest, highest, nil
}

func cipherWords(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(":, ", r) })
}

// chooseCiphers reads OpenSSL's cipher list: a word adds ciphers, after "-" it removes them, and
// after "!" it bans them. Go picks the order itself.
func chooseCiphers(list string) ([]uint16, error) {
	var chosen, banned []uint16
	for _, word := range cipherWords(list) {
		if word[0] == '+' || word == "@STRENGTH" {
			continue // These only change the order.
		}
		meant, err := ciphersMeant(strings.TrimLeft(word, "!-"))
		switch {
		case err != nil:
			return nil, err
		case word[0] == '!':
			banned = append(banned, meant...)
		case word[0] == '-':
			chosen = without(chosen, meant)
		default:
			chosen = append(chosen, meant...)
		}
	}
	if chosen = without(chosen, banned); len(chosen) == 0 {
		return nil, errors.New("it allows none of the ciphers that this server has, which are ECDHE with AES or CHACHA20")
	}
	return chosen, nil
}

func without(ids, unwanted []uint16) []uint16 {
	return slices.DeleteFunc(ids, func(id uint16) bool { return slices.Contains(unwanted, id) })
}

// ciphersMeant returns the ciphers that have a name, or are in all the groups of a word such as
// ECDHE+AESGCM. As in OpenSSL, the name of a cipher that is not built in means none.
func ciphersMeant(word string) (ids []uint16, err error) {
	const (
		allAreIn = "ALL DEFAULT HIGH ECDHE EECDH ECDH kECDHE kEECDH "
		noneIsIn = "MEDIUM LOW EXPORT EXP NULL eNULL aNULL ADH AECDH MD5 RC2 RC4 DES 3DES IDEA SEED CAMELLIA ARIA " +
			"AESCCM PSK SRP DSS aDSS RSA kRSA DH DHE EDH kDHE kEDH SSLv2 SSLv3 COMPLEMENTOFALL COMPLEMENTOFDEFAULT"
	)
	known, parts := strings.Fields(noneIsIn), strings.Split(word, "+")
	for _, c := range []struct {
		id    uint16
		words string
	}{
		{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, "ECDHE-ECDSA-AES128-GCM-SHA256 ECDSA aECDSA AES AES128 AESGCM TLSv1.2"},
		{tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, "ECDHE-ECDSA-AES256-GCM-SHA384 ECDSA aECDSA AES AES256 AESGCM TLSv1.2"},
		{tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-ECDSA-CHACHA20-POLY1305 ECDSA aECDSA CHACHA20 TLSv1.2"},
		{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, "ECDHE-ECDSA-AES128-SHA ECDSA aECDSA AES AES128 SHA SHA1 TLSv1 TLSv1.0"},
		{tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA, "ECDHE-ECDSA-AES256-SHA ECDSA aECDSA AES AES256 SHA SHA1 TLSv1 TLSv1.0"},
		{tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "ECDHE-RSA-AES128-GCM-SHA256 aRSA AES AES128 AESGCM TLSv1.2"},
		{tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, "ECDHE-RSA-AES256-GCM-SHA384 aRSA AES AES256 AESGCM TLSv1.2"},
		{tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-RSA-CHACHA20-POLY1305 aRSA CHACHA20 TLSv1.2"},
		{tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, "ECDHE-RSA-AES128-SHA aRSA AES AES128 SHA SHA1 TLSv1 TLSv1.0"},
		{tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, "ECDHE-RSA-AES256-SHA aRSA AES AES256 SHA SHA1 TLSv1 TLSv1.0"},
	} {
		words := strings.Fields(allAreIn + c.words)
		if known = append(known, words...); containsAll(words, parts) {
			ids = append(ids, c.id)
		}
	}
	if !containsAll(known, parts) && !strings.Contains(word, "-") {
		return nil, fmt.Errorf("%q is not understood: name the ciphers one by one", word)
	}
	return ids, nil
}

func containsAll(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}
