// Default prefs of the private copy: they make Firefox run autoconfig.js, with full privileges.
pref("general.config.filename", "specmonkey.cfg");
pref("general.config.obscure_value", 0);
pref("general.config.sandbox_enabled", false);
