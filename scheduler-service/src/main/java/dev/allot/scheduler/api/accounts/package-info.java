/**
 * The public methods about accounts, awards and usage. Most are forwarded to the accounting
 * service.
 */
@NullMarked
package dev.allot.scheduler.api.accounts;

import org.jspecify.annotations.NullMarked;
