package dev.allot.scheduler.followers.notices;

import com.google.common.base.Throwables;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands the waiting mail to the mail server. An address that the server refuses or puts off delays
 * no other.
 */
final class MailSender {
  private static final Logger LOG = LoggerFactory.getLogger(MailSender.class);
  private static final String LONGEST_ANSWER_MILLIS = "30000";

  private final URI server;
  private final String sender;
  private final MailQueue mailQueue;
  private final Session session;

  MailSender(URI server, String sender, MailQueue mailQueue) {
    this.server = server;
    this.sender = sender;
    this.mailQueue = mailQueue;
    Properties properties = new Properties();
    String prefix = "mail." + server.getScheme() + ".";
    List.of("connectiontimeout", "timeout", "writetimeout")
        .forEach(name -> properties.put(prefix + name, LONGEST_ANSWER_MILLIS));
    properties.put(prefix + "sendpartial", "true");
    // A password never travels in the clear.
    properties.put("mail.smtp.starttls.required", Boolean.toString(server.getUserInfo() != null));
    properties.put("mail.from", sender);
    this.session = Session.getInstance(properties);
  }

  /**
   * Sends one round of letters, and returns whether there were any. Throws if the server takes
   * none.
   */
  boolean makeRound() throws IOException {
    List<MailQueue.Letter> round = mailQueue.due();
    Set<List<String>> deferred = new HashSet<>();
    for (MailQueue.Letter letter : round) {
      if (deferred.contains(letter.recipients())) {
        continue;
      }
      List<String> unserved = send(letter);
      if (unserved.isEmpty()) {
        mailQueue.remove(letter);
      } else {
        deferred.add(unserved);
        mailQueue
            .defer(letter, unserved)
            .forEach(
                job ->
                    LOG.warn(
                        "The mail for job {} to {} was put off for five days, and is dropped.",
                        job,
                        unserved));
      }
    }
    return !round.isEmpty();
  }

  /** Returns the recipients for whom the server said to try later. */
  private List<String> send(MailQueue.Letter letter) throws IOException {
    try (Transport transport = session.getTransport(server.getScheme())) {
      MimeMessage message = new MimeMessage(session);
      message.setFrom(sender);
      message.setRecipients(
          jakarta.mail.Message.RecipientType.TO, String.join(",", letter.recipients()));
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setSubject(letter.notice().subject(), "UTF-8");
      message.setText(letter.notice().body(), "UTF-8");
      String[] login =
          server.getUserInfo() == null ? new String[0] : server.getUserInfo().split(":", 2);
      transport.connect(
          server.getHost(),
          server.getPort(),
          login.length > 0 ? login[0] : null,
          login.length > 1 ? login[1] : null);
      transport.sendMessage(message, message.getAllRecipients());
      return List.of();
    } catch (MessagingException failure) {
      List<String> unserved = unserved(letter, failure);
      if (unserved.isEmpty()) {
        LOG.warn("The mail for job {} was refused: {}", letter.job(), failure.getMessage());
      }
      return unserved;
    }
  }

  /** A failure that is not about this letter or its addresses is the server's, and is thrown. */
  private static List<String> unserved(MailQueue.Letter letter, MessagingException failure)
      throws IOException {
    if (failure instanceof AddressException) {
      return List.of();
    }
    if (failure instanceof SMTPSendFailedException refused
        && refused.getCommand().equals(".")
        && refused.getReturnCode() >= 400) {
      return refused.getReturnCode() >= 500 ? List.of() : letter.recipients();
    }
    List<SMTPAddressFailedException> ofAddresses =
        Throwables.getCausalChain(failure).stream()
            .filter(SMTPAddressFailedException.class::isInstance)
            .map(SMTPAddressFailedException.class::cast)
            .toList();
    if (ofAddresses.isEmpty()) {
      throw new IOException(failure.getMessage(), failure);
    }
    return ofAddresses.stream()
        .filter(one -> one.getReturnCode() < 500)
        .map(one -> one.getAddress().getAddress())
        .toList();
  }
}
