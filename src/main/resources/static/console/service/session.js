const TOKEN = 'sortie.token';

/** Who is signed in. The token lasts as long as the tab, and only ever travels in a header. */
class Session extends EventTarget {
  /** The answer of GET /whoami, or null until it has been asked. */
  identity = null;
  /** Why the service no longer took the last token, if that ended the session. */
  refusal = null;

  get token() {
    return sessionStorage.getItem(TOKEN);
  }

  isSignedIn() {
    return !this.identity.signInRequired || Boolean(this.identity.role);
  }

  mayAdminister() {
    return !this.identity.signInRequired || this.identity.role === 'admin';
  }

  /** Only decides what is offered. The service checks every request itself. */
  maySteer() {
    return !this.identity.signInRequired || ['operator', 'admin'].includes(this.identity.role);
  }

  signIn(token, identity) {
    sessionStorage.setItem(TOKEN, token);
    this.#become(identity);
  }

  signOut(refusal = null) {
    this.refusal = refusal;
    sessionStorage.removeItem(TOKEN);
    this.#become(null);
  }

  #become(identity) {
    this.identity = identity;
    this.dispatchEvent(new Event('change'));
  }
}

export const session = new Session();
