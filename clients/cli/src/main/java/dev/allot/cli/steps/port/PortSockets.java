package dev.allot.cli.steps.port;

import dev.allot.api.internal.v1.StepPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import jdk.net.ExtendedSocketOptions;

/** Dials a step port, with TLS unless it is on this host. */
final class PortSockets {
  private static final int CONNECT_MILLIS = 30_000;
  private static final int IDLE_SECONDS = 60;
  private static final Pattern ADDRESS = Pattern.compile("(.+):([1-9]\\d{0,4})");

  /** The run, its owner, its nodes, the secret and then the fingerprint. */
  private static final int CREDENTIAL_PARTS = 5;

  private PortSockets() {}

  static Socket dial(StepPort port) throws IOException {
    Matcher parts = ADDRESS.matcher(port.getAddress());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > Character.MAX_VALUE) {
      throw new IOException("it is not HOST:PORT");
    }
    Socket socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.connect(
          new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2))), CONNECT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, IDLE_SECONDS);
      String[] credential = port.getCredential().split("/", -1);
      boolean local =
          socket.getInetAddress().isLoopbackAddress()
              || socket.getInetAddress().equals(socket.getLocalAddress());
      return local || credential.length < CREDENTIAL_PARTS
          ? socket
          : sealed(socket, credential[CREDENTIAL_PARTS - 1]);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  private static Socket sealed(Socket plain, String fingerprint) throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLSv1.3");
      context.init(null, new TrustManager[] {new PinnedTrust(fingerprint)}, null);
      SSLSocket socket =
          (SSLSocket) context.getSocketFactory().createSocket(plain, null, plain.getPort(), true);
      socket.setEnabledProtocols(new String[] {"TLSv1.3"});
      socket.startHandshake();
      return socket;
    } catch (GeneralSecurityException e) {
      throw new IOException("this JDK has no TLS 1.3", e);
    }
  }

  /** Trusts the one certificate whose SHA-256 came with the credential. */
  private record PinnedTrust(String fingerprint) implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      try {
        if (!HexFormat.of()
            .formatHex(MessageDigest.getInstance("SHA-256").digest(chain[0].getEncoded()))
            .equals(fingerprint)) {
          throw new CertificateException("what answers there is not the job's node");
        }
      } catch (NoSuchAlgorithmException e) {
        throw new CertificateException(e);
      }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw new CertificateException("srun takes no connections");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
