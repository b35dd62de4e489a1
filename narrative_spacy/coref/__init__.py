"""Who is who: the built-in resolver, the coreferee adapter and the rules that they share."""
