package dev.allot.platform.auth.tls;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** The cluster's certificate authority, with its key. */
public record CertificateAuthority(KeyAndCertificate own) {
  private static final Duration LIFETIME = Duration.ofDays(7300);
  private static final Duration BACKDATING = Duration.ofHours(1);
  private static final int SERIAL_BITS = 127;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Its name is unique, so that it can be trusted beside the one that it replaces. */
  public static CertificateAuthority create(Instant now)
      throws IOException, GeneralSecurityException {
    KeyPair keys = newKeys();
    X500Name name = new X500Name("CN=Allot authority " + Long.toHexString(RANDOM.nextLong()));
    X509v3CertificateBuilder draft =
        draft(name, name, keys.getPublic(), now, LIFETIME)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    return new CertificateAuthority(
        new KeyAndCertificate(List.of(sign(draft, keys.getPrivate())), keys.getPrivate()));
  }

  /** The one of these authorities that the key belongs to. */
  static Optional<CertificateAuthority> among(List<X509Certificate> authorities, PrivateKey key)
      throws GeneralSecurityException {
    for (X509Certificate certificate : authorities) {
      KeyAndCertificate candidate = new KeyAndCertificate(List.of(certificate), key);
      if (candidate.isPair()) {
        return Optional.of(new CertificateAuthority(candidate));
      }
    }
    return Optional.empty();
  }

  /** A new key and certificate with which services serve under these names, and call each other. */
  public KeyAndCertificate service(List<String> hosts, Instant now, Duration lifetime)
      throws IOException, GeneralSecurityException {
    KeyPair keys = newKeys();
    GeneralName[] names =
        hosts.stream()
            .map(
                host ->
                    new GeneralName(
                        InetAddresses.isInetAddress(host)
                            ? GeneralName.iPAddress
                            : GeneralName.dNSName,
                        host))
            .toArray(GeneralName[]::new);
    X509v3CertificateBuilder draft =
        leaf(
                new CertificateSubject.Service().subject(),
                keys.getPublic(),
                now,
                lifetime,
                KeyPurposeId.id_kp_serverAuth,
                KeyPurposeId.id_kp_clientAuth)
            .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    return new KeyAndCertificate(List.of(sign(draft, own.key())), keys.getPrivate());
  }

  /** A certificate that names no host, and is good only for a client. */
  public X509Certificate node(
      CertificateSubject.Node node, PublicKey key, Instant now, Duration lifetime)
      throws IOException, GeneralSecurityException {
    return sign(leaf(node.subject(), key, now, lifetime, KeyPurposeId.id_kp_clientAuth), own.key());
  }

  private X509v3CertificateBuilder leaf(
      X500Name subject, PublicKey key, Instant now, Duration lifetime, KeyPurposeId... purposes)
      throws IOException, GeneralSecurityException {
    JcaX509CertificateHolder issuer = new JcaX509CertificateHolder(own.certificate());
    X509v3CertificateBuilder draft =
        draft(issuer.getSubject(), subject, key, now, lifetime)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
    SubjectKeyIdentifier issuerKey = SubjectKeyIdentifier.fromExtensions(issuer.getExtensions());
    return issuerKey == null
        ? draft
        : draft.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            new AuthorityKeyIdentifier(issuerKey.getKeyIdentifier()));
  }

  /** It begins a little in the past, for a peer whose clock is behind. */
  private static X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, PublicKey key, Instant now, Duration lifetime)
      throws IOException, GeneralSecurityException {
    return new JcaX509v3CertificateBuilder(
            issuer,
            new BigInteger(SERIAL_BITS, RANDOM).add(BigInteger.ONE),
            Date.from(now.minus(BACKDATING)),
            Date.from(now.plus(lifetime)),
            subject,
            key)
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(
              draft.build(
                  new JcaContentSignerBuilder(KeyAndCertificate.algorithmOf(key)).build(key)));
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException("The authority's key cannot sign", e);
    }
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }
}
