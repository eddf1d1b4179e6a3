/** Reading and checking a request. */
@NullMarked
package dev.weir.policy.request;

import org.jspecify.annotations.NullMarked;
