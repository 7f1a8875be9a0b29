package dev.allot.platform.auth.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which certificate a gRPC server presents. Other replicas get the cluster's own, and
 * everyone else gets the public one. It works only with Netty.
 */
final class ServerKeys extends X509ExtendedKeyManager {
  private static final SNIHostName REPLICA = new SNIHostName(Tls.REPLICA);
  private static final char OWN = 'o';
  private static final char PUBLIC = 'p';

  private final Certificates certificates;

  ServerKeys(Certificates certificates) {
    this.certificates = certificates;
  }

  /** A letter for the key manager, and then that one's own alias. */
  @Override
  public String chooseEngineServerAlias(String type, Principal[] issuers, SSLEngine engine) {
    char which =
        engine.getHandshakeSession() instanceof ExtendedSSLSession session
                && session.getRequestedServerNames().contains(REPLICA)
            ? OWN
            : PUBLIC;
    return which + keys(which).chooseEngineServerAlias(type, issuers, engine);
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return keys(alias.charAt(0)).getCertificateChain(alias.substring(1));
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return keys(alias.charAt(0)).getPrivateKey(alias.substring(1));
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
    return null;
  }

  private X509ExtendedKeyManager keys(char which) {
    return which == OWN ? certificates.ownKeys : certificates.publicKeys;
  }
}
