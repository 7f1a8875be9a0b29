package dev.allot.platform.auth.tls;

import static java.util.Objects.requireNonNull;

import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.ssl.pem.PemContent;

/** The files of a service's certificates, and the checks that they belong together. */
final class CertificateFiles {
  static final String AUTHORITY = "ca.crt";
  static final String AUTHORITY_KEY = "ca.key";
  static final String CERTIFICATE = "tls.crt";
  static final String KEY = "tls.key";

  private static final List<String> SERVER_AND_CLIENT =
      List.of("1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2");
  private static final Set<Integer> HOST_AND_ADDRESS = Set.of(2, 7);
  private static final String MAKE =
      "Make the folder of allot.auth.tls with the scheduler's create-certificates command: see docs/running/tls.md.";

  /**
   * What the files hold.
   *
   * @param authority present where the authority's key is
   * @param site the site's own certificate for the public ports
   * @param publicAuthorities in PEM, what a client of those ports must trust
   */
  record Content(
      List<X509Certificate> authorities,
      KeyAndCertificate own,
      Optional<CertificateAuthority> authority,
      Optional<KeyAndCertificate> site,
      String publicAuthorities) {
    Content with(KeyAndCertificate renewed) {
      return new Content(authorities, renewed, authority, site, publicAuthorities);
    }

    KeyAndCertificate shownInPublic() {
      return site.orElse(own);
    }
  }

  private final Path folder;
  private final Path authorityKey;
  private final boolean needsAuthorityKey;
  private final Optional<Path> site;

  CertificateFiles(Path folder, CertificateSettings settings) {
    this.folder = folder;
    needsAuthorityKey = settings.authorityKey() != null;
    authorityKey =
        settings.authorityKey() == null
            ? folder.resolve(AUTHORITY_KEY)
            : Path.of(settings.authorityKey());
    site = Optional.ofNullable(settings.publicFolder()).map(Path::of);
  }

  /** Differs once a file has changed. Times will not do, as Kubernetes swaps links. */
  List<String> texts() {
    return Stream.concat(
            Stream.of(authorityKey),
            Stream.concat(Stream.of(folder), site.stream())
                .flatMap(one -> Stream.of(AUTHORITY, CERTIFICATE, KEY).map(one::resolve)))
        .map(CertificateFiles::textOrFailure)
        .toList();
  }

  /** Throws a {@link SettingException} if they cannot be used. */
  Content read() throws GeneralSecurityException {
    List<X509Certificate> authorities = certificates(folder.resolve(AUTHORITY));
    KeyAndCertificate own = pair(folder);
    requireService(own, authorities);
    Optional<CertificateAuthority> authority =
        needsAuthorityKey || Files.exists(authorityKey)
            ? Optional.of(authority(authorities, authorityKey))
            : Optional.empty();
    if (site.isEmpty()) {
      return new Content(
          authorities,
          own,
          authority,
          Optional.empty(),
          KeyAndCertificate.pem(authorities.toArray()));
    }
    Path siteAuthority = site.get().resolve(AUTHORITY);
    return new Content(
        authorities,
        own,
        authority,
        Optional.of(pair(site.get())),
        Files.exists(siteAuthority) && !textOrFailure(siteAuthority).isBlank()
            ? KeyAndCertificate.pem(certificates(siteAuthority).toArray())
            : "");
  }

  static CertificateAuthority authority(List<X509Certificate> authorities, Path keyFile)
      throws GeneralSecurityException {
    return CertificateAuthority.among(authorities, key(keyFile))
        .orElseThrow(
            () ->
                new SettingException(
                    keyFile + " is not the key of an authority in ca.crt.",
                    "Add its certificate to ca.crt."));
  }

  static List<String> hosts(X509Certificate certificate) throws CertificateParsingException {
    return Stream.ofNullable(certificate.getSubjectAlternativeNames())
        .flatMap(Collection::stream)
        .filter(name -> name.getFirst() instanceof Integer kind && HOST_AND_ADDRESS.contains(kind))
        .map(name -> String.valueOf(name.get(1)))
        .toList();
  }

  static List<X509Certificate> certificates(Path file) {
    try {
      return PemContent.load(file).getCertificates();
    } catch (IOException | IllegalStateException e) {
      throw unreadable(file, e);
    }
  }

  private void requireService(KeyAndCertificate own, List<X509Certificate> authorities)
      throws GeneralSecurityException {
    Path file = folder.resolve(CERTIFICATE);
    List<String> uses = own.certificate().getExtendedKeyUsage();
    if (!CertificateSubject.isService(own.certificate())
        || (uses != null && !uses.containsAll(SERVER_AND_CLIENT))
        || hosts(own.certificate()).isEmpty()) {
      throw new SettingException(
          file
              + " is not a service's certificate, which has the common name "
              + CertificateSubject.SERVICE
              + ", names its hosts, and is good for both servers and clients.",
          MAKE);
    }
    if (own.chain().stream()
        .noneMatch(link -> authorities.stream().anyMatch(authority -> isSigned(link, authority)))) {
      throw new SettingException(file + " is not from an authority in ca.crt.", MAKE);
    }
  }

  private static boolean isSigned(X509Certificate certificate, X509Certificate authority) {
    try {
      certificate.verify(authority.getPublicKey());
      return true;
    } catch (GeneralSecurityException _) {
      return false;
    }
  }

  private static KeyAndCertificate pair(Path folder) throws GeneralSecurityException {
    KeyAndCertificate pair =
        new KeyAndCertificate(certificates(folder.resolve(CERTIFICATE)), key(folder.resolve(KEY)));
    if (!pair.isPair()) {
      throw new SettingException(
          folder.resolve(KEY) + " is not the key of tls.crt.", "Replace both files together.");
    }
    return pair;
  }

  private static PrivateKey key(Path file) {
    try {
      return requireNonNull(PemContent.load(file).getPrivateKey());
    } catch (IOException | IllegalStateException e) {
      throw unreadable(file, e);
    }
  }

  private static String textOrFailure(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      return e.toString();
    }
  }

  private static SettingException unreadable(Path file, Exception cause) {
    return new SettingException("Cannot read " + file + " as PEM (" + cause + ").", MAKE);
  }
}
